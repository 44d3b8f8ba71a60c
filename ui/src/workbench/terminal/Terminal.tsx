import "@xterm/xterm/css/xterm.css";
import "./terminal.css";
import { useMutation } from "@tanstack/react-query";
import { Copy, Ellipsis, Eraser, Plus, Search, Speech, TextSelect, Trash2 } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { useIsLive } from "../../api/agents";
import type { Place, TerminalView } from "../../api/generated";
import { Button, IconButton } from "../../components/Button";
import { Confirm } from "../../components/Confirm";
import { Note, Unanswered } from "../../components/feedback";
import { catchFocus } from "../../components/focus";
import { CommandMenu } from "../../components/pickers";
import { complain } from "../../components/toast";
import { useText } from "../../i18n";
import { usePlace } from "../place";
import { keyOfPlace } from "../route";
import { Find } from "./Find";
import { commandOf } from "./keys";
import {
  choose,
  closeTerminal,
  listTerminals,
  openTerminal,
  screenOf,
  useChosen,
  useReading,
  useTerminals,
} from "./screens";

/** In pixels, and on the large side. It serves only until the screen has measured its font. */
const CELL = { width: 8, height: 19 };

export function Terminal({ place }: { place: Place }): ReactNode {
  const t = useText();
  const root = useRef<HTMLDivElement>(null);
  const query = useTerminals(place);
  const isLive = useIsLive();
  const opening = useMutation({
    mutationFn: () => {
      const cells = (pixels = 0, cell: number): number => Math.max(10, Math.floor(pixels / cell) - 2);
      const { clientWidth, clientHeight } = root.current ?? {};
      return openTerminal(place, { columns: cells(clientWidth, CELL.width), rows: cells(clientHeight, CELL.height) });
    },
    onError: complain,
  });
  const { mutate: open } = opening;
  const all = query.data ?? [];
  const isListed = query.isSuccess && query.isFetchedAfterMount;
  const hasArrived = useRef(false);
  useEffect(() => {
    if (!isListed || hasArrived.current) return;
    hasArrived.current = true;
    if (all.length === 0) open();
  }, [isListed, all.length, open]);
  const chosen = useChosen((ids) => ids[keyOfPlace(place)]);
  const front = all.find(({ id }) => id === chosen) ?? all.at(-1);
  return (
    <div className="terminals" ref={root}>
      {front && <Open place={place} all={all} front={front} onOpen={open} />}
      {!front && !isListed && (
        <div className="bench-note">
          <Unanswered query={query} />
        </div>
      )}
      {!front && isListed && !opening.isPending && (
        <div className="empty late" ref={(empty) => catchFocus(empty?.querySelector("button") ?? null)}>
          {t.terminal.none}
          <Button icon={Plus} isDisabled={!isLive} onPress={() => open()}>
            {t.terminal.open}
          </Button>
        </div>
      )}
    </div>
  );
}

interface OpenProps {
  place: Place;
  all: TerminalView[];
  front: TerminalView;
  onOpen: () => void;
}

function Open({ place, all, front, onOpen }: OpenProps): ReactNode {
  const t = useText();
  const strip = useRef<HTMLDivElement>(null);
  const [isFinding, setFinding] = useState(false);
  const [asked, setAsked] = useState<string | null>(null);
  const isReading = useReading(({ isOn }) => isOn);
  const isLive = useIsLive();
  const folder = usePlace(place).data?.folder;
  const screen = screenOf(place, front.id);
  const close = async (): Promise<void> => {
    const now = (await listTerminals(place)).find(({ id }) => id === front.id);
    if (now?.busy) setAsked(front.id);
    else closeTerminal(place, front.id);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const command = commandOf(event.nativeEvent);
    // Pasting is the webview's own, since a page may not read the clipboard.
    if (!command || command === "paste") return;
    event.preventDefault();
    if (command === "copy") screen.copySelection();
    else if (command === "find") setFinding(true);
    else if (command === "open") void (isLive && onOpen());
    else strip.current?.querySelector<HTMLElement>("[data-selected]")?.focus();
  };
  const commands = [
    { name: t.terminal.copy, icon: Copy, run: () => screen.copySelection() },
    { name: t.terminal.selectAll, icon: TextSelect, run: () => screen.xterm.selectAll() },
    { name: t.terminal.clear, icon: Eraser, run: () => screen.xterm.clear() },
    {
      name: isReading ? t.terminal.stopReading : t.terminal.startReading,
      icon: Speech,
      run: () => useReading.setState({ isOn: !isReading }),
    },
  ];
  return (
    <>
      <Tabs keyboardActivation="manual" selectedKey={front.id} onSelectionChange={(id) => choose(place, String(id))}>
        <div className="terminal-strip" ref={strip}>
          <TabList className="tabs" aria-label={t.terminal.all}>
            {all.map(({ id, shell, number }) => (
              <Tab key={id} id={id}>
                {shell} <span className="count">{number}</span>
              </Tab>
            ))}
          </TabList>
          <IconButton label={t.terminal.open} icon={Plus} isDisabled={!isLive} onPress={onOpen} />
          <span className="terminal-hint clip">{t.terminal.leave}</span>
          <IconButton
            label={t.terminal.find}
            icon={Search}
            aria-pressed={isFinding}
            onPress={() => setFinding(!isFinding)}
          />
          <IconButton
            label={t.terminal.close}
            icon={Trash2}
            isDisabled={!isLive}
            onPress={() => void close().catch(complain)}
          />
          <CommandMenu label={t.terminal.more} icon={Ellipsis} commands={commands} />
        </div>
        <TabPanel key={front.id} id={front.id} className="terminal-panel">
          {folder !== undefined && folder !== front.folder && (
            <div className="bench-note">
              <Note tone="warning">{t.terminal.elsewhere}</Note>
            </div>
          )}
          {isFinding && (
            <Find
              screen={screen}
              onClose={() => {
                setFinding(false);
                screen.xterm.focus();
              }}
            />
          )}
          <Host place={place} id={front.id} onKeyDown={onKeyDown} />
          {front.exitCode !== null && (
            <div className="bench-note">
              <Note
                tone="info"
                aside={
                  <Button isDisabled={!isLive} onPress={() => closeTerminal(place, front.id)}>
                    {t.common.close}
                  </Button>
                }
              >
                {t.terminal.ended(front.exitCode)}
              </Note>
            </div>
          )}
        </TabPanel>
      </Tabs>
      {asked !== null && (
        <Confirm
          title={t.terminal.close}
          yes={t.terminal.endAll}
          no={t.item.keep}
          onYes={() => closeTerminal(place, asked)}
          onClose={() => setAsked(null)}
        >
          <p>{t.terminal.busy}</p>
        </Confirm>
      )}
    </>
  );
}

function Host({
  place,
  id,
  onKeyDown,
}: {
  place: Place;
  id: string;
  onKeyDown: (event: KeyboardEvent) => void;
}): ReactNode {
  const t = useText();
  const host = useRef<HTMLDivElement>(null);
  const isReading = useReading(({ isOn }) => isOn);
  useLayoutEffect(() => (host.current ? screenOf(place, id).showIn(host.current) : undefined), [place, id]);
  useEffect(() => {
    // After the tab that was pressed has taken the focus.
    const timer = setTimeout(() => screenOf(place, id).xterm.focus());
    return () => clearTimeout(timer);
  }, [place, id]);
  useEffect(() => screenOf(place, id).describe(t.terminal.input, isReading), [place, id, t, isReading]);
  return <div className="terminal-host" ref={host} onKeyDown={onKeyDown} />;
}
