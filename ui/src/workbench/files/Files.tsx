import {
  lazy,
  Suspense,
  useCallback,
  useEffect,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from "react";
import type { Place, Workbench } from "../../api/generated";
import { Button } from "../../components/Button";
import { Note } from "../../components/feedback";
import { useText } from "../../i18n";
import { nameOfKey, useShortcuts } from "../../palette/shortcuts";
import { usePlace } from "../place";
import { openFile, useOpenFile } from "../route";
import { bringUp, desks } from "./desk";
import { FileTabs } from "./FileTabs";
import { refreshAll, useMarks, useWatch } from "./live";
import { QuickOpen } from "./QuickOpen";
import { useRows } from "./rows";
import { Side } from "./Side";
import { inherit, loadUnsaved, useUnsaved } from "./unsaved";

/** The tree does not wait for the editor's code. */
const Viewer = lazy(async () => ({ default: (await import("./Viewer")).Viewer }));

export function Files({ place }: { place: Place }): ReactNode {
  const { data: bench } = usePlace(place);
  return bench && <Folder place={place} bench={bench} />;
}

function Folder({ place, bench }: { place: Place; bench: Workbench }): ReactNode {
  const t = useText();
  const { folder } = bench;
  const site = useMemo(() => ({ place, folder }), [place, folder]);
  const routed = useOpenFile();
  const path = routed?.path;
  const { active } = desks.use(folder);
  const shown = path ?? active;
  useEffect(() => void (path !== undefined && bringUp(site, path)), [site, path]);
  useEffect(() => loadUnsaved(), []);
  const isLoaded = useUnsaved((unsaved) => unsaved.isLoaded);
  useEffect(() => void (isLoaded && inherit(place, bench)), [isLoaded, place, bench]);

  const { rows, folders } = useRows(site);
  const isRepository = bench.git.type === "root";
  const marks = useMarks(place, isRepository && rows !== undefined);
  const watched = [...folders, ...(shown === null ? [] : [shown]), ...(isRepository ? [".git"] : [])];
  const unwatched = useWatch(site, rows ? watched : []);

  const frame = useRef<HTMLDivElement>(null);
  const [isSearching, setSearching] = useState(false);
  const [isFinding, setFinding] = useState(false);
  const endFinding = useCallback(() => setFinding(false), []);
  useShortcuts([{ key: "p", run: () => setFinding(true) }]);
  // Where there is room for only one of the two, the route's file covers the side.
  const showSide = (searches: boolean): void => {
    setSearching(searches);
    if (frame.current?.querySelector(".files-side")?.getClientRects().length === 0) openFile(place, undefined);
    const focus = (): void => {
      const first = frame.current?.querySelector<HTMLElement>(".files-side :is(input, .tree)");
      first?.focus();
      if (first instanceof HTMLInputElement) first.select();
    };
    requestAnimationFrame(() => setTimeout(focus));
  };
  const hear = (event: KeyboardEvent): void => {
    if (event.defaultPrevented || event.code !== "KeyF" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    showSide(true);
  };
  return (
    <div className="files" ref={frame} data-own-keys="f" onKeyDown={hear}>
      {unwatched && (
        <Note tone="warning" aside={<Button onPress={() => refreshAll(site)}>{t.board.refresh}</Button>}>
          {t.browse.unwatched} {unwatched}
        </Note>
      )}
      <div className="files-panes" data-front={routed ? "file" : "side"}>
        <Side {...{ site, rows, marks, shown, isSearching }} onSearch={showSide} onFind={() => setFinding(true)} />
        <div className="files-main">
          <FileTabs site={site} shown={shown} onBack={() => showSide(isSearching)} />
          {shown === null ? (
            <div className="empty">
              <p>{t.browse.choose}</p>
              <Button onPress={() => setFinding(true)}>
                {t.browse.find} <kbd aria-hidden>{nameOfKey("p")}</kbd>
              </Button>
            </div>
          ) : (
            <Suspense fallback={<p className="empty late">{t.common.loading}</p>}>
              {isLoaded && <Viewer key={shown} site={site} path={shown} line={routed?.line} />}
            </Suspense>
          )}
        </div>
      </div>
      {isFinding && <QuickOpen site={site} onClose={endFinding} />}
    </div>
  );
}
