import { Search, SquarePen, Users, X } from "lucide-react";
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from "react";
import { Input, SearchField } from "react-aria-components";
import { Button, IconButton } from "../components/Button";
import { useSettled } from "../components/settled";
import { useText } from "../i18n";
import { nameOfKey } from "../palette/shortcuts";
import { closeOverlay, openOverlay } from "../shell/overlay";
import { go, href, useRoute } from "../shell/route";
import { WorkCenterButton } from "./Crossings";
import { Groups, Listed } from "./SessionList";
import { beginSearch, useWishes } from "./wishes";

const STEPS: Partial<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1 };

const showVps = (): void => openOverlay({ type: "settings", tab: "vps" });

export function SessionRail(): ReactNode {
  const t = useText();
  return (
    <>
      <WorkCenterButton />
      <IconButton label={t.sessions.create} icon={SquarePen} onPress={() => go({ page: "newSession" })} />
      <IconButton label={t.sessions.search} icon={Search} onPress={beginSearch} />
      <IconButton label={t.sessions.vps} icon={Users} onPress={showVps} />
    </>
  );
}

/** Up and Down lead from the search through the rows. */
function step(event: KeyboardEvent): void {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, .session-row > a")];
  const [place, by] = [stops.findIndex((stop) => stop === event.target), STEPS[event.key]];
  if (place < 0 || by === undefined || event.nativeEvent.isComposing) return;
  event.preventDefault();
  stops[place + by]?.focus();
}

export function SessionEntries(): ReactNode {
  const t = useText();
  const route = useRoute();
  const { typed, wantsSearch } = useWishes();
  const search = useSettled(typed.trim());
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (!wantsSearch) return;
    box.current?.focus();
    box.current?.select();
    useWishes.setState({ wantsSearch: false });
  }, [wantsSearch]);
  return (
    <>
      <a
        className="button quiet"
        href={href({ page: "newSession" })}
        aria-current={route.page === "newSession" ? "page" : undefined}
        onClick={closeOverlay}
      >
        <SquarePen />
        {t.sessions.create}
        <kbd aria-hidden>{nameOfKey("n")}</kbd>
      </a>
      <div className="session-finder" onKeyDownCapture={step}>
        <SearchField
          className="search"
          aria-label={t.sessions.search}
          value={typed}
          onChange={(value) => useWishes.setState({ typed: value })}
        >
          <Search />
          <Input ref={box} className="input" placeholder={t.sessions.search} />
          {typed && <IconButton label={t.board.clear} icon={X} />}
        </SearchField>
        <div className="session-list">
          {search && typed ? (
            <Listed filter={{ search }} label={t.sessions.found} none={t.sessions.noMatch} />
          ) : (
            <Groups />
          )}
        </div>
      </div>
      <Button look="quiet" icon={Users} onPress={showVps}>
        {t.sessions.vps}
      </Button>
    </>
  );
}
