import { Maximize2, Minimize2, X } from "lucide-react";
import { lazy, Suspense, useEffect, useRef, type ComponentType, type ReactNode } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { refresh } from "../api/cache";
import type { Place, Workbench as Bench } from "../api/generated";
import { Button, IconButton } from "../components/Button";
import { Note, Unanswered } from "../components/feedback";
import { catchFocus } from "../components/focus";
import { Picker } from "../components/pickers";
import { useText } from "../i18n";
import { useLayout } from "../shell/layout";
import { usePreferences } from "../shell/preferences";
import { BENCH_TABS, type BenchTab } from "../shell/route";
import { Files } from "./files/Files";
import { BENCH_ICONS } from "./icons";
import { PLACES, usePlace } from "./place";
import { closeWorkbench, keyOfPlace, openWorkbench } from "./route";

/** Each is loaded when it is first shown, since their libraries are heavy. */
const PARTS: Partial<Record<BenchTab, ComponentType<{ place: Place }>>> = {
  // React holds a lazy part back for 300 ms, so Files defers only its viewer.
  files: Files,
  git: lazy(async () => ({ default: (await import("./git/Git")).Git })),
  terminal: lazy(async () => ({ default: (await import("./terminal/Terminal")).Terminal })),
};

export interface Choice {
  name: string;
  place: Place;
}

interface Props {
  place: Place;
  tab: BenchTab;
  width: number | string;
  /** The owner's folder, and then its worktrees. */
  choices: [Choice, ...Choice[]];
  /** When one of these changes, so may what a place is. */
  signs: unknown[];
  /** Why changes to this worktree lead nowhere. */
  warning?: string;
}

export function Workbench({ place, tab, width, choices, signs, warning }: Props): ReactNode {
  const t = useText();
  const query = usePlace(place);
  // With the tab, since `git init` in the Terminal changes what the place is.
  const facts = [tab, ...signs].join("\n");
  const known = useRef(facts);
  useEffect(() => {
    if (known.current !== facts) void refresh(PLACES);
    known.current = facts;
  }, [facts]);
  const bar = useRef<HTMLDivElement>(null);
  useEffect(() => catchFocus(bar.current?.querySelector("[data-selected]") ?? null), []);
  const home = choices[0].place;
  const toFolder = (
    <Button onPress={() => openWorkbench(home)}>
      {place.type === "item" ? t.workbench.toFolder : t.sessions.toFolder}
    </Button>
  );
  const isGone = keyOfPlace(place) !== keyOfPlace(home) && query.error && query.error.code !== "disconnected";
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
          <Where place={place} bench={query.data} choices={choices} />
          <WidthButton />
          <IconButton label={t.workbench.close} icon={X} onPress={() => closeWorkbench(place)} />
        </div>
        {warning && !query.error && (
          <div className="bench-note above">
            <Note tone="warning" aside={toFolder}>
              {warning}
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

/** Names the folder and, where there are worktrees, chooses among them. */
function Where({ place, bench, choices }: { place: Place; bench?: Bench; choices: Choice[] }): ReactNode {
  const t = useText();
  const options = choices.map((choice) => ({ ...choice, id: keyOfPlace(choice.place) }));
  return (
    <div className="bench-where" title={bench?.folder}>
      {options.length > 1 ? (
        <Picker
          isQuiet
          label={t.workbench.where}
          options={options}
          value={keyOfPlace(place)}
          onChange={(chosen) => openWorkbench(options.find(({ id }) => id === chosen)?.place ?? place)}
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
