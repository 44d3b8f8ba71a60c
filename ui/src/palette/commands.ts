import {
  ArrowRight,
  CalendarClock,
  ClipboardCheck,
  Columns3,
  CornerDownRight,
  Download,
  Gauge,
  Inbox,
  Languages,
  Laptop,
  MessageSquare,
  Monitor,
  Moon,
  PanelLeft,
  PanelRight,
  Pause,
  Pencil,
  Play,
  Plus,
  RefreshCw,
  Repeat,
  Search,
  Server,
  Settings,
  Square,
  Sun,
  type LucideIcon,
} from "lucide-react";
import { nameOf } from "../agents/parts";
import { switchTo } from "../agents/switching";
import { useAgents } from "../api/agents";
import { refreshEverything } from "../api/cache";
import { useCanChange, useChange } from "../api/change";
import type { Place } from "../api/generated";
import { useOverview } from "../api/overview";
import { useItem } from "../api/queries";
import { useSchedule } from "../api/schedules";
import { selected } from "../api/selection";
import { NO_FILTERS, useBoard } from "../board/view";
import { complain } from "../components/toast";
import { sweep } from "../digest/pausing";
import { useText } from "../i18n";
import { focusComposer } from "../item/drafts";
import { exportConversation } from "../item/exporting";
import { copyReceipt } from "../proof/receipt";
import { awaitedStart, useWays } from "../schedule/start";
import { isClosed } from "../schedule/state";
import { SETTINGS_ICONS } from "../settings/icons";
import { useLayout } from "../shell/layout";
import { openOverlay, SETTINGS_TABS } from "../shell/overlay";
import { usePreferences } from "../shell/preferences";
import { go, goToItem, INFO_TABS, showsPane, showsSessions, uncovered, useRoute } from "../shell/route";
import { benchCommands } from "./bench";
import { useSessionCommands, useWorldCommands } from "./sessions";
import type { Shortcut } from "./shortcuts";

export interface Command extends Shortcut {
  name: string;
  icon: LucideIcon;
  /** The palette offers it only once something is typed. */
  isRare?: boolean;
}

/** What the palette offers on this page, and what the shortcuts do. */
export function useCommands(): Command[] {
  return [
    ...useItemCommands(),
    ...useScheduleCommands(),
    ...useSessionCommands(),
    ...useWindowCommands(),
    ...useWorldCommands(),
    ...useAgentCommands(),
    ...useSweeps(),
  ];
}

function useAgentCommands(): Command[] {
  const t = useText();
  const others = useAgents(({ rows }) => rows).filter(({ name }) => name !== selected());
  return others.map(({ name }) => ({
    name: t.agents.switchTo(nameOf(t, name)),
    icon: name === null ? Laptop : Server,
    run: () => switchTo(name),
  }));
}

function useSweeps(): Command[] {
  const t = useText();
  const isPaused = useOverview().data?.allPaused;
  const pause = { name: t.away.pauseAll, icon: Pause, run: () => void sweep("pauseAll") };
  const resume = { name: t.away.resumeAll, icon: Play, run: () => void sweep("resumeAll") };
  return useCanChange() ? [pause, ...(isPaused ? [resume] : [])] : [];
}

function useScheduleCommands(): Command[] {
  const t = useText();
  const route = useRoute();
  const { data: schedule } = useSchedule(route.page === "schedule" ? route.id : "");
  if (!schedule) return [];
  return isClosed(schedule)
    ? [{ name: t.schedule.again, icon: CalendarClock, run: () => openOverlay({ type: "scheduleAgain", schedule }) }]
    : [{ name: t.schedule.editTitle, icon: Pencil, run: () => openOverlay({ type: "editSchedule", schedule }) }];
}

function useWindowCommands(): Command[] {
  const t = useText();
  const { hasDrawer } = useLayout();
  const isRail = usePreferences((preferences) => preferences.isRail);
  const isSessions = showsSessions(useRoute());
  const search = (): void => {
    useBoard.setState({ wantsSearch: true });
    go({ page: "board" });
  };
  const showSchedules = (): void => {
    useBoard.setState({ ...NO_FILTERS, status: "schedules" });
    go({ page: "board" });
  };
  const sidebar = hasDrawer
    ? { name: t.sidebar.open, run: () => openOverlay({ type: "drawer" }) }
    : { name: isRail ? t.sidebar.expand : t.sidebar.collapse, run: () => usePreferences.setState({ isRail: !isRail }) };
  const language = t.locale === "zh-CN" ? "en" : "zh-CN";
  const rare: Command[] = [
    ...SETTINGS_TABS.map((tab) => ({
      name: t.palette.settings(t.settings.tab[tab]),
      icon: SETTINGS_ICONS[tab],
      run: () => openOverlay({ type: "settings", tab }),
    })),
    { name: t.schedule.show, icon: Repeat, run: showSchedules },
    { name: t.palette.light, icon: Sun, run: () => usePreferences.setState({ theme: "light" }) },
    { name: t.palette.dark, icon: Moon, run: () => usePreferences.setState({ theme: "dark" }) },
    { name: t.palette.system, icon: Monitor, run: () => usePreferences.setState({ theme: "system" }) },
    { name: t.palette.otherLanguage, icon: Languages, run: () => usePreferences.setState({ language }) },
    { name: t.board.refresh, icon: RefreshCw, run: () => void refreshEverything() },
  ];
  return [
    {
      name: t.sidebar.newItem,
      icon: Plus,
      key: isSessions ? undefined : "n",
      run: () => openOverlay({ type: "create" }),
    },
    { name: t.palette.goTo(t.sidebar.items), icon: Columns3, key: "0", run: () => go({ page: "board" }) },
    { name: t.away.title, icon: Inbox, run: () => go({ page: "away" }) },
    { name: t.board.search, icon: Search, key: isSessions ? undefined : "f", run: search },
    { ...sidebar, icon: PanelLeft, key: "b" },
    { name: t.common.settings, icon: Settings, key: ",", run: () => openOverlay({ type: "settings", tab: "general" }) },
    ...rare.map((command) => ({ ...command, isRare: true })),
  ];
}

function useItemCommands(): Command[] {
  const t = useText();
  const route = useRoute();
  const { isNarrow } = useLayout();
  const { send, isDisabled } = useChange(complain);
  const id = route.page === "item" ? route.id : "";
  const { data: item } = useItem(id);
  const offered = useWays(item).map(({ type }) => type);
  if (route.page !== "item" || !item) return [];
  const hasPane = showsPane(route, isNarrow);
  const place: Place = { type: "item", item: id, action: route.bench?.action };
  const bench = benchCommands(t, place, route.bench !== undefined);
  if (item.proposal) return bench;
  const start = awaitedStart(item);
  const isWaiting = start !== null && !start.paused;
  const changes = (["start", "resume", "stop"] as const).filter(
    (type) =>
      !isDisabled && ((isWaiting && type !== "resume") || (type === "stop" ? item.busy : offered.includes(type))),
  );
  const names = start ? { ...t.way, start: t.start.now, stop: t.schedule.pause } : t.way;
  const reschedule = {
    name: start ? t.start.newTime : t.start.giveTime,
    icon: CalendarClock,
    run: () => openOverlay({ type: "reschedule", item }),
  };
  const extend = { name: t.way.extend, icon: Gauge, run: () => openOverlay({ type: "extend", item: id }) };
  const followUp = {
    name: t.item.followUp,
    icon: CornerDownRight,
    run: () => openOverlay({ type: "create", follows: item }),
  };
  return [
    { name: t.palette.write, icon: MessageSquare, key: "j", run: () => focusComposer(id) },
    ...changes.map((type) => ({
      name: names[type],
      icon: type === "stop" ? Square : Play,
      run: () => void send(item, { type }),
    })),
    ...(start || item.status === "draft" ? [reschedule] : []),
    {
      name: hasPane ? t.action.hide : t.action.show,
      icon: PanelRight,
      key: ".",
      run: () => goToItem(id, { pane: hasPane ? "closed" : "open" }),
    },
    ...INFO_TABS.map((tab, place) => ({
      name: t.palette.goTo(t.item.tab[tab]),
      icon: ArrowRight,
      key: String(place + 1),
      run: () => goToItem(id, { tab, ...uncovered() }),
    })),
    ...bench,
    item.lane === "closed" ? followUp : extend,
    { name: t.talk.exportAll, icon: Download, isRare: true, run: () => exportConversation(item) },
    { name: t.proof.copyWholeReceipt, icon: ClipboardCheck, isRare: true, run: () => copyReceipt(id) },
  ];
}
