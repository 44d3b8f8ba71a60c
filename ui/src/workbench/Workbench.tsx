import { Files as FilesIcon, GitBranch, Maximize2, Minimize2, SquareTerminal, X } from "lucide-react";
import { lazy, Suspense, useEffect, useMemo, useRef, type ComponentType, type ReactNode } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { refresh } from "../api/cache";
import type { ItemView, Place, Workbench as Bench } from "../api/generated";
import { Button, IconButton } from "../components/Button";
import { Note, Unanswered } from "../components/feedback";
import { catchFocus } from "../components/focus";
import { Picker } from "../components/pickers";
import { useText } from "../i18n";
import { useLayout } from "../shell/layout";
import { usePreferences } from "../shell/preferences";
import { BENCH_TABS, type BenchRoute, type BenchTab } from "../shell/route";
import { Files } from "./files/Files";
import { PLACES, usePlace } from "./place";
import { closeWorkbench, keyOfPlace, openWorkbench } from "./route";

/** Each is loaded when it is first shown, since their libraries are heavy. */
const PARTS: Partial<Record<BenchTab, ComponentType<{ place: Place }>>> = {
  // React holds a lazy part back for 300 ms, so Files defers only its viewer.
  files: Files,
  git: lazy(async () => ({ default: (await import("./git/Git")).Git })),
  terminal: lazy(async () => ({ default: (await import("./terminal/Terminal")).Terminal })),
};

export const BENCH_ICONS = { files: FilesIcon, git: GitBranch, terminal: SquareTerminal };

interface Props {
  item: ItemView;
  route: BenchRoute;
  width: number | string;
}

export function Workbench({ item, route: { tab, action }, width }: Props): ReactNode {
  const t = useText();
  const place = useMemo((): Place => ({ type: "item", item: item.id, action }), [item.id, action]);
  const query = usePlace(place);
  const worktrees = item.actions.filter(({ worktree }) => worktree && !worktree.removed).map(({ number }) => number);
  // With the tab, since `git init` in the Terminal changes what the place is.
  const facts = [tab, item.folder, item.worktree?.removed, item.worktree?.fate.type, ...worktrees].join("\n");
  const known = useRef(facts);
  useEffect(() => {
    if (known.current !== facts) void refresh(PLACES);
    known.current = facts;
  }, [facts]);
  const bar = useRef<HTMLDivElement>(null);
  useEffect(() => catchFocus(bar.current?.querySelector("[data-selected]") ?? null), []);
  const fate = item.actions.find(({ number }) => number === action)?.worktree?.fate.type;
  const toFolder = (
    <Button onPress={() => openWorkbench({ ...place, action: undefined })}>{t.workbench.toFolder}</Button>
  );
  const isGone = action !== undefined && query.error && query.error.code !== "disconnected";
  return (
    <section className="workbench" aria-label={t.workbench.name} style={{ width }}>
      <Tabs
        keyboardActivation="manual"
        selectedKey={tab}
        onSelectionChange={(id) => openWorkbench(place, id as BenchTab)}
      >
        <div className="bar" ref={bar}>
          <TabList className="tabs" aria-label={t.workbench.name}>
            {BENCH_TABS.map((id) => {
              const Icon = BENCH_ICONS[id];
              return (
                <Tab key={id} id={id}>
                  <Icon />
                  {t.workbench.tab[id]}
                </Tab>
              );
            })}
          </TabList>
          <Where place={place} bench={query.data} worktrees={worktrees} />
          <WidthButton />
          <IconButton label={t.workbench.close} icon={X} onPress={() => closeWorkbench(place)} />
        </div>
        {fate && fate !== "apart" && !query.error && (
          <div className="bench-note above">
            <Note tone="warning" aside={toFolder}>
              {t.workbench.spent[fate]}
            </Note>
          </div>
        )}
        {BENCH_TABS.map((id) => (
          <TabPanel key={id} id={id} className="bench-part">
            {query.data && (!query.error || query.error.code === "disconnected") ? (
              <Part key={`${keyOfPlace(place)}/${query.data.folder}`} tab={id} place={place} bench={query.data} />
            ) : (
              <div className="bench-note">
                {isGone ? (
                  <Note tone="info" aside={toFolder}>
                    {query.error.message}
                  </Note>
                ) : (
                  <Unanswered query={query} />
                )}
              </div>
            )}
          </TabPanel>
        ))}
      </Tabs>
    </section>
  );
}

function Part({ tab, place, bench }: { tab: BenchTab; place: Place; bench: Bench }): ReactNode {
  const t = useText();
  const Shown = PARTS[tab];
  if (tab === "git" && bench.git.type !== "root") {
    return (
      <div className="bench-note">
        <Note tone="info">
          {bench.git.type === "subfolder" ? t.workbench.subfolder(bench.git.root) : t.workbench.noRepository}
        </Note>
      </div>
    );
  }
  return (
    <Suspense fallback={<p className="empty late">{t.common.loading}</p>}>{Shown && <Shown place={place} />}</Suspense>
  );
}

/** Names the folder and, where Actions have worktrees, chooses among them. */
function Where({ place, bench, worktrees }: { place: Place; bench?: Bench; worktrees: number[] }): ReactNode {
  const t = useText();
  const numbers = [...new Set([...worktrees, ...(place.action === undefined ? [] : [place.action])])];
  const options = [
    { id: "item", name: t.workbench.itemFolder },
    ...numbers.map((number) => ({ id: String(number), name: t.workbench.worktreeOf(number) })),
  ];
  return (
    <div className="bench-where" title={bench?.folder}>
      {numbers.length > 0 ? (
        <Picker
          isQuiet
          label={t.workbench.where}
          options={options}
          value={String(place.action ?? "item")}
          onChange={(id) => openWorkbench({ ...place, action: id === "item" ? undefined : Number(id) })}
        />
      ) : (
        <span className="clip faint" dir="auto">
          {bench?.isWorktree ? t.workbench.worktree(bench.label) : bench?.label}
        </span>
      )}
    </div>
  );
}

function WidthButton(): ReactNode {
  const t = useText();
  const { hasRoomForBench } = useLayout();
  const isBenchWide = usePreferences((preferences) => preferences.isBenchWide);
  return (
    hasRoomForBench && (
      <IconButton
        label={isBenchWide ? t.workbench.beside : t.workbench.fill}
        icon={isBenchWide ? Minimize2 : Maximize2}
        onPress={() => usePreferences.setState({ isBenchWide: !isBenchWide })}
      />
    )
  );
}
