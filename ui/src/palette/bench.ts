import { FolderCode } from "lucide-react";
import type { Place } from "../api/generated";
import type { Text } from "../i18n";
import { BENCH_TABS, INFO_TABS } from "../shell/route";
import { closeWorkbench, openWorkbench } from "../workbench/route";
import { BENCH_ICONS } from "../workbench/icons";
import type { Command } from "./commands";

/** Their keys are the same for an item and for a Session. */
export function benchCommands(t: Text, place: Place, isOpen: boolean): Command[] {
  return [
    {
      name: isOpen ? t.workbench.close : t.workbench.open,
      icon: FolderCode,
      key: "e",
      run: () => (isOpen ? closeWorkbench : openWorkbench)(place),
    },
    ...BENCH_TABS.map((tab, order) => ({
      name: t.workbench.openTab(t.workbench.tab[tab]),
      icon: BENCH_ICONS[tab],
      key: String(INFO_TABS.length + order + 1),
      run: () => openWorkbench(place, tab),
    })),
  ];
}
