import { RefreshCw, Settings } from "lucide-react";
import { useLayoutEffect, useRef, type ReactNode } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { refreshEverything } from "../api/cache";
import type { Lane } from "../api/generated";
import { useSettings } from "../api/queries";
import { useSchedules } from "../api/schedules";
import { Button, IconButton } from "../components/Button";
import { Note, Unanswered } from "../components/feedback";
import { Rows } from "../components/Rows";
import { useSettled } from "../components/settled";
import { useText } from "../i18n";
import { ScheduleCard } from "../schedule/ScheduleCard";
import { useLayout } from "../shell/layout";
import { openOverlay } from "../shell/overlay";
import { go } from "../shell/route";
import { DrawerButton } from "../shell/Sidebar";
import { moveAmongCards } from "./arrows";
import { Card } from "./Card";
import { ActiveFilters, FilterButton, SearchBox } from "./Filters";
import { LANES, useBoard, useLane, type Sieve } from "./view";

/** In pixels. */
const CARD_HEIGHT = 100;

export function Board(): ReactNode {
  const t = useText();
  const { isNarrow } = useLayout();
  const { typed, status, folder, stage } = useBoard();
  const sieve = {
    search: useSettled(typed.trim()) || undefined,
    statuses: status && status !== "schedules" ? [status] : undefined,
    onlySchedules: status === "schedules",
    workspace: folder ?? undefined,
  };
  return (
    <>
      <header className="bar board-bar">
        <DrawerButton />
        <h1>{t.sidebar.items}</h1>
        {!isNarrow && <SearchBox />}
        <FilterButton holdsSearch={isNarrow} />
        <IconButton label={t.board.refresh} icon={RefreshCw} onPress={() => void refreshEverything()} />
        <IconButton
          label={t.common.settings}
          icon={Settings}
          onPress={() => openOverlay({ type: "settings", tab: "general" })}
        />
      </header>
      <ActiveFilters showsSearch={isNarrow} />
      <SetUpNote />
      {isNarrow ? (
        <Tabs
          className="stages"
          selectedKey={stage}
          onSelectionChange={(key) => useBoard.setState({ stage: key as Lane })}
        >
          <TabList className="tabs" aria-label={t.board.stages}>
            {LANES.map((lane) => (
              <Tab key={lane} id={lane}>
                <LaneName lane={lane} sieve={sieve} />
              </Tab>
            ))}
          </TabList>
          {LANES.map((lane) => (
            <TabPanel key={lane} id={lane} className="lane">
              <Cards lane={lane} sieve={sieve} />
            </TabPanel>
          ))}
        </Tabs>
      ) : (
        <div className="lanes">
          {LANES.map((lane) => (
            <section key={lane} className="lane" aria-label={t.board.lane[lane]}>
              <h2>
                <LaneName lane={lane} sieve={sieve} />
              </h2>
              <Cards lane={lane} sieve={sieve} />
            </section>
          ))}
        </div>
      )}
    </>
  );
}

function SetUpNote(): ReactNode {
  const t = useText();
  const { data: settings } = useSettings();
  if (settings?.problem)
    return (
      <div className="banner">
        <Note tone="bad">{settings.problem}</Note>
      </div>
    );
  if (settings?.models.primary !== null) return null;
  return (
    <div className="banner">
      <Note tone="info" aside={<Button onPress={() => go({ page: "welcome" })}>{t.board.connect}</Button>}>
        {t.board.noModel}
      </Note>
    </div>
  );
}

interface LaneProps {
  lane: Lane;
  sieve: Sieve;
}

function LaneName({ lane, sieve }: LaneProps): ReactNode {
  const t = useText();
  const { total } = useLane(lane, sieve);
  return (
    <>
      {t.board.lane[lane]} <span className="count">{total !== undefined && t.format.number(total)}</span>
    </>
  );
}

function Cards({ lane, sieve }: LaneProps): ReactNode {
  const t = useText();
  const { query, entries, total, hasMore } = useLane(lane, sieve);
  const schedules = useSchedules();
  const isNarrowed = Object.values(sieve).some(Boolean);
  const scroller = useRef<HTMLDivElement>(null);
  // A lane that is hidden behind an item forgets how far it was scrolled. Effects end and begin again with that.
  const place = useRef(0);
  useLayoutEffect(() => {
    if (scroller.current && place.current > 0) scroller.current.scrollTop = place.current;
  }, []);
  return (
    <div
      className="cards"
      ref={scroller}
      onScroll={({ currentTarget: { clientHeight, scrollTop } }) => clientHeight > 0 && (place.current = scrollTop)}
      onKeyDownCapture={moveAmongCards}
    >
      <Unanswered query={lane === "in_progress" && !query.error && schedules.error ? schedules : query} />
      <Rows isList usualHeight={CARD_HEIGHT}>
        {entries.map((entry) =>
          "plan" in entry ? <ScheduleCard key={entry.id} schedule={entry} /> : <Card key={entry.id} item={entry} />,
        )}
      </Rows>
      {total === 0 && (
        <div className="empty">
          <p>{isNarrowed ? t.board.noMatch : t.board.empty[lane]}</p>
          {!isNarrowed && lane === "in_progress" && (
            <Button look="primary" onPress={() => openOverlay({ type: "create" })}>
              {t.sidebar.newItem}
            </Button>
          )}
        </div>
      )}
      {hasMore && (
        <Button look="quiet" isPending={query.isFetchingNextPage} onPress={() => void query.fetchNextPage()}>
          {t.common.showMore}
        </Button>
      )}
    </div>
  );
}
