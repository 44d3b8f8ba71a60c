import { QueryClientProvider } from "@tanstack/react-query";
import { Activity, useEffect, useLayoutEffect, useRef, type ReactNode } from "react";
import { I18nProvider } from "react-aria-components";
import { LinkBanner, UnknownAgent, Unreached } from "../agents/link";
import { TakeoverBanner } from "../agents/TakeoverBanner";
import { useAgents, useHasRemotes } from "../api/agents";
import { cacheOf } from "../api/cache";
import type { Settings } from "../api/generated";
import { useListing, useSettings } from "../api/queries";
import { scoped, selected, useSelection } from "../api/selection";
import { Board } from "../board/Board";
import { useDragging } from "../components/attaching";
import { catchFocus } from "../components/focus";
import { Toast } from "../components/toast";
import { PausedBanner } from "../digest/pausing";
import { useText } from "../i18n";
import { Keys } from "../palette/Keys";
import { useFirstRun } from "../settings/skipping";
import { CrashGuard } from "./CrashGuard";
import { useLayout } from "./layout";
import { useRest } from "./loading";
import { openOverlay, useOverlay } from "./overlay";
import { usePreferences } from "./preferences";
import { href, showsBoard, useRoute, type Route } from "./route";
import { Sidebar } from "./Sidebar";

/** One element, so that a change of route does not draw the board again. */
const BOARD = <Board />;

export function App(): ReactNode {
  const { locale } = useText();
  const theme = usePreferences((preferences) => preferences.theme);
  const { agent } = useSelection();
  useLayoutEffect(() => {
    document.documentElement.lang = locale;
    document.documentElement.dataset.theme = theme;
  }, [locale, theme]);
  return (
    <QueryClientProvider key={scoped("", agent)} client={cacheOf(agent)}>
      <I18nProvider locale={locale}>
        <CrashGuard>
          <Page />
          <Overlays />
          <Toast />
        </CrashGuard>
      </I18nProvider>
    </QueryClientProvider>
  );
}

function Page(): ReactNode {
  const agent = selected();
  const rows = useAgents((agents) => agents.rows);
  if (agent === null || rows.some(({ name }) => name === agent)) return <KnownPage />;
  return rows.length > 0 && <UnknownAgent agent={agent} />;
}

function KnownPage(): ReactNode {
  const route = useRoute();
  const { data: settings, isFetched, error } = useSettings();
  const isNew = useIsNew(settings);
  const { isSkipped } = useFirstRun();
  const hasRemotes = useHasRemotes();
  // Or the board would flash before the first-run screen.
  if (!isFetched || isNew === undefined) return hasRemotes && <Frame isEmpty />;
  if (!settings) return <Frame isEmpty={selected() !== null && (!error || error.code === "disconnected")} />;
  if (settings.models.primary !== null) return <Frame />;
  const isFirstRun = route.page === "welcome" || (route.page === "board" && isNew && !isSkipped && !settings.problem);
  return isFirstRun ? <Welcome settings={settings} /> : <Frame />;
}

function Welcome({ settings }: { settings: Settings }): ReactNode {
  const rest = useRest();
  return rest && <rest.FirstRun settings={settings} />;
}

/** It has neither a model nor an item. Until that is known, there is no answer. */
function useIsNew(settings: Settings | undefined): boolean | undefined {
  const hasNoModel = settings?.models.primary === null;
  const anyItem = useListing({ limit: 1 }, selected(), hasNoModel);
  return hasNoModel && (anyItem.isFetched ? anyItem.data?.total === 0 : undefined);
}

/** An empty one has the sidebar, and none of the Agent's pages. */
function Frame({ isEmpty }: { isEmpty?: boolean }): ReactNode {
  const route = useRoute();
  const { hasDrawer } = useLayout();
  const open = showsBoard(route) ? null : href("id" in route ? { page: route.page, id: route.id } : route);
  const lastOpen = useRef(open);
  useEffect(() => {
    const last = lastOpen.current;
    lastOpen.current = open;
    if (open || !last) return;
    const card = `.cards a[href="${last}"]`;
    catchFocus(document.querySelector<HTMLElement>(card) ?? document.querySelector<HTMLElement>(".cards a"));
  }, [open]);
  return (
    <div className="app">
      <Keys />
      {!hasDrawer && <Sidebar />}
      <main>
        <PausedBanner />
        <LinkBanner />
        <TakeoverBanner />
        {isEmpty ? <Unreached /> : <Pages route={route} />}
      </main>
    </div>
  );
}

function Pages({ route }: { route: Route }): ReactNode {
  const rest = useRest(!showsBoard(route));
  return (
    <>
      {rest && <rest.OtherPage route={route} />}
      {/* Kept behind other pages, so that the way back is quick and leads to the same place in each lane. */}
      <Activity mode={showsBoard(route) ? "visible" : "hidden"}>{BOARD}</Activity>
    </>
  );
}

function Overlays(): ReactNode {
  const t = useText();
  const { overlay } = useOverlay();
  const rest = useRest(overlay !== null);
  const { isOver } = useDragging();
  const { page } = useRoute();
  useEffect(() => {
    if (page !== "new") return;
    openOverlay({ type: "create" });
    location.replace(href({ page: "board" }));
  }, [page]);
  return (
    <>
      {overlay && rest && <rest.OpenOverlay overlay={overlay} />}
      {isOver && (
        <div className="drop-veil">
          <span>{t.files.drop}</span>
        </div>
      )}
    </>
  );
}
