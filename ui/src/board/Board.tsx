import { RefreshCw, Search, Settings, X } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { Input, SearchField, Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { create } from "zustand";
import { refreshEverything } from "../api/cache";
import type { Lane } from "../api/generated";
import { useListing, useSettings } from "../api/queries";
import { Button, IconButton } from "../components/Button";
import { Note, Unanswered } from "../components/feedback";
import { Rows } from "../components/Rows";
import { useSettled } from "../components/settled";
import { useText } from "../i18n";
import { useLayout } from "../shell/layout";
import { openOverlay } from "../shell/overlay";
import { go } from "../shell/route";
import { DrawerButton } from "../shell/Sidebar";
import { Card } from "./Card";

const LANES: Lane[] = ["in_progress", "needs_attention", "closed"];
const PAGE = 30;

/** Kept while an item is open, so that the way back leads to the same board. */
export const useBoard = create(() => ({ typed: "", stage: "in_progress" as Lane, wantsSearch: false }));

export function Board(): ReactNode {
  const t = useText();
  const { isNarrow } = useLayout();
  const { typed, stage, wantsSearch } = useBoard();
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (!wantsSearch) return;
    box.current?.focus();
    useBoard.setState({ wantsSearch: false });
  }, [wantsSearch]);
  const search = useSettled(typed.trim()) || undefined;
  return (
    <>
      <header className="bar board-bar">
        <DrawerButton />
        <h1>{t.sidebar.items}</h1>
        <SearchField
          className="search"
          aria-label={t.board.search}
          value={typed}
          onChange={(value) => useBoard.setState({ typed: value })}
        >
          <Search />
          <Input ref={box} className="input" placeholder={t.board.search} />
          {typed && <IconButton label={t.board.clear} icon={X} />}
        </SearchField>
        <IconButton label={t.board.refresh} icon={RefreshCw} onPress={() => void refreshEverything()} />
        <IconButton
          label={t.common.settings}
          icon={Settings}
          onPress={() => openOverlay({ type: "settings", tab: "general" })}
        />
      </header>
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
                <LaneName lane={lane} search={search} />
              </Tab>
            ))}
          </TabList>
          {LANES.map((lane) => (
            <TabPanel key={lane} id={lane} className="lane">
              <Cards lane={lane} search={search} />
            </TabPanel>
          ))}
        </Tabs>
      ) : (
        <div className="lanes">
          {LANES.map((lane) => (
            <section key={lane} className="lane" aria-label={t.board.lane[lane]}>
              <h2>
                <LaneName lane={lane} search={search} />
              </h2>
              <Cards lane={lane} search={search} />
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
  search: string | undefined;
}

function LaneName({ lane, search }: LaneProps): ReactNode {
  const t = useText();
  const { data } = useListing({ lane, search, limit: PAGE });
  return (
    <>
      {t.board.lane[lane]} <span className="count">{data && t.format.number(data.total)}</span>
    </>
  );
}

function Cards({ lane, search }: LaneProps): ReactNode {
  const t = useText();
  const query = useListing({ lane, search, limit: PAGE });
  return (
    <div className="cards">
      <Unanswered query={query} />
      <Rows isList>{query.data?.items.map((item) => <Card key={item.id} item={item} />) ?? []}</Rows>
      {query.data?.total === 0 && (
        <div className="empty">
          <p>{search ? t.board.noMatch : t.board.empty[lane]}</p>
          {!search && lane === "in_progress" && (
            <Button look="primary" onPress={() => openOverlay({ type: "create" })}>
              {t.sidebar.newItem}
            </Button>
          )}
        </div>
      )}
      {query.hasNextPage && (
        <Button look="quiet" isPending={query.isFetchingNextPage} onPress={() => void query.fetchNextPage()}>
          {t.common.showMore}
        </Button>
      )}
    </div>
  );
}
