import { FolderPlus, MessageSquare, Search, SquarePen } from "lucide-react";
import { useCanChange } from "../api/change";
import { useSession } from "../api/sessions";
import { useText } from "../i18n";
import { commandsOf } from "../sessions/commands";
import { useWayBack } from "../sessions/Crossings";
import { beginSearch, beginWriting } from "../sessions/wishes";
import { openOverlay } from "../shell/overlay";
import { go, showsSessions, useRoute } from "../shell/route";
import { placeOf } from "../workbench/route";
import { benchCommands } from "./bench";
import type { Command } from "./commands";

/** What comes first among Sessions. */
export function useSessionCommands(): Command[] {
  const t = useText();
  const route = useRoute();
  const canChange = useCanChange();
  const { data: session, error } = useSession(route.page === "session" ? route.id : "");
  if (!showsSessions(route)) return [];
  const always: Command[] = [
    { name: t.sessions.create, icon: SquarePen, key: "n", run: () => go({ page: "newSession" }) },
    { name: t.sessions.search, icon: Search, key: "f", run: beginSearch },
    { name: t.palette.write, icon: MessageSquare, key: "j", run: beginWriting },
  ];
  if (route.page !== "session" || !session || error?.code === "not_found") return always;
  return [
    ...always,
    ...benchCommands(t, placeOf(session, route.bench), route.bench !== undefined),
    ...(canChange ? commandsOf(t, session) : []).map((command) => ({ ...command, isRare: true })),
  ];
}

/** What leads to Sessions from Work Center, and what either world offers. */
export function useWorldCommands(): Command[] {
  const t = useText();
  const { name, icon, route } = useWayBack();
  const project = {
    name: t.project.create,
    icon: FolderPlus,
    isRare: true,
    run: () => openOverlay({ type: "project" }),
  };
  if (showsSessions(useRoute())) return [project];
  return [
    { name, icon, key: "t", run: () => go(route) },
    { name: t.sessions.create, icon: SquarePen, isRare: true, run: () => go({ page: "newSession" }) },
    { name: t.sessions.search, icon: Search, isRare: true, run: beginSearch },
    project,
  ];
}
