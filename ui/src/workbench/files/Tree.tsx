import { ChevronRight, File, FileQuestionMark, FileSymlink } from "lucide-react";
import { useEffect, useId, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { Menu, MenuItem, Popover } from "react-aria-components";
import { VList, type VListHandle } from "virtua";
import type { Command } from "../../components/pickers";
import { useText } from "../../i18n";
import { openFile } from "../route";
import { collapse, edit, expand } from "./desk";
import type { Chore } from "./EntryDialog";
import type { Marks } from "./live";
import { folderOf, visible } from "./paths";
import type { Site } from "./requests";
import type { EntryRow, Row } from "./rows";

const ROW_PIXELS = 24;
const PAGE_ROWS = 15;
const TYPING_MILLIS = 700;
const LETTERS = { added: "A", changed: "M", deleted: "D", renamed: "R", untracked: "U", conflicted: "!", inside: "•" };

interface Props {
  site: Site;
  rows: Row[];
  marks: Marks;
  /** The path of the row that the keyboard and the commands act on. */
  chosen: string | null;
  onChoose: (path: string) => void;
  commandsFor: (row: EntryRow) => Command[];
  onChore: (chore: Chore) => void;
  onFind: () => void;
}

export function Tree({ site, rows, marks, chosen, onChoose, commandsFor, onChore, onFind }: Props): ReactNode {
  const t = useText();
  const id = useId();
  const list = useRef<VListHandle>(null);
  const anchor = useRef<HTMLElement>(null);
  const typed = useRef({ text: "", at: 0 });
  const [menu, setMenu] = useState<EntryRow | null>(null);
  const found = useMemo(() => rows.findIndex(({ path }) => path === chosen), [rows, chosen]);
  const index = Math.max(found, 0);
  const scrolledTo = useRef<string>(null);
  useEffect(() => {
    // Only for a new choice, so that a file which appears above does not pull the list back.
    if (found < 0 || scrolledTo.current === chosen) return;
    scrolledTo.current = chosen;
    list.current?.scrollToIndex(found, { align: "nearest" });
  }, [found, chosen]);

  const activate = (row: Row, takesFocus: boolean): void => {
    onChoose(row.path);
    if (row.kind === "folder") return row.isOpen ? collapse(site, row.path) : expand(site, [row.path]);
    if (row.kind !== "note") return takesFocus ? edit(site, row.path) : openFile(site.place, row.path);
    if (typeof row.missing === "number") onFind();
  };
  const openMenu = (row: Row, place: number): void => {
    anchor.current = document.getElementById(`${id}-${place}`);
    onChoose(row.path);
    if (row.kind !== "note") setMenu(row);
  };
  const goTo = (place: number): void => onChoose(rows[Math.min(Math.max(place, 0), rows.length - 1)]?.path ?? "");
  const goToName = ({ key, timeStamp }: KeyboardEvent): void => {
    const text = (timeStamp - typed.current.at < TYPING_MILLIS ? typed.current.text : "") + key.toLowerCase();
    typed.current = { text, at: timeStamp };
    const fits = (row: Row): boolean => row.kind !== "note" && row.name.toLowerCase().startsWith(text);
    const match = rows.slice(text.length > 1 ? index : index + 1).find(fits) ?? rows.find(fits);
    if (match) onChoose(match.path);
  };
  const hear = (event: KeyboardEvent): void => {
    const row = rows[index];
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const { path } = row;
    const keys: Record<string, (() => unknown) | false> = {
      ArrowDown: () => goTo(index + 1),
      ArrowUp: () => goTo(index - 1),
      PageDown: () => goTo(index + PAGE_ROWS),
      PageUp: () => goTo(index - PAGE_ROWS),
      Home: () => goTo(0),
      End: () => goTo(rows.length),
      ArrowRight: () => row.kind === "folder" && (row.isOpen ? goTo(index + 1) : expand(site, [path])),
      ArrowLeft: () => (row.kind === "folder" && row.isOpen ? collapse(site, path) : onChoose(folderOf(path) || path)),
      Enter: () => activate(row, true),
      " ": () => activate(row, false),
      F2: row.kind !== "note" && (() => onChore({ type: "rename", path })),
      Delete: row.kind !== "note" && (() => onChore({ type: "trash", path })),
      F10: event.shiftKey && (() => openMenu(row, index)),
      ContextMenu: () => openMenu(row, index),
    };
    const run = keys[event.key] || (event.key.length === 1 && (() => goToName(event)));
    if (!run) return;
    event.preventDefault();
    run();
  };
  return (
    <>
      <VList
        ref={list}
        className="tree"
        role="tree"
        tabIndex={0}
        aria-label={t.browse.tree}
        aria-activedescendant={`${id}-${index}`}
        onKeyDown={hear}
        data={rows}
        itemSize={ROW_PIXELS}
        keepMounted={[index]}
      >
        {(row, place) => (
          <div
            key={`${row.kind}/${row.path}`}
            id={`${id}-${place}`}
            role="treeitem"
            className={`tree-row is-${row.kind}`}
            style={{ paddingInlineStart: 6 + row.depth * 12 }}
            data-current={place === index || undefined}
            aria-selected={place === found}
            aria-level={row.depth + 1}
            aria-expanded={row.kind === "folder" ? row.isOpen : undefined}
            {...(row.kind !== "note" && { "aria-posinset": row.position, "aria-setsize": row.siblings })}
            onClick={({ detail }) => (detail < 2 || row.kind === "file") && activate(row, detail > 1)}
            onContextMenu={(event) => {
              event.preventDefault();
              openMenu(row, place);
            }}
          >
            <RowContent row={row} marks={marks} />
          </div>
        )}
      </VList>
      {menu && (
        <Popover
          className="popover"
          isOpen
          triggerRef={anchor}
          placement="bottom start"
          offset={0}
          onOpenChange={() => setMenu(null)}
        >
          <Menu aria-label={visible(menu.name)} autoFocus="first" onClose={() => setMenu(null)}>
            {commandsFor(menu).map(({ name, icon: Icon, run }) => (
              // The menu gives the focus back as it closes, and a dialog must find it there.
              <MenuItem key={name} className="option" textValue={name} onAction={() => setTimeout(run, 50)}>
                <Icon />
                {name}
              </MenuItem>
            ))}
          </Menu>
        </Popover>
      )}
    </>
  );
}

function RowContent({ row, marks }: { row: Row; marks: Marks }): ReactNode {
  const t = useText();
  if (row.kind === "note") {
    const text = typeof row.missing === "string" ? row.missing : t.browse.more(t.format.number(row.missing));
    return (
      <span className="clip" title={text}>
        {text}
      </span>
    );
  }
  const mark = marks.get(row.path);
  const Icon = row.link ? FileSymlink : row.kind === "other" ? FileQuestionMark : File;
  const about = row.kind === "outside" ? t.browse.outside : row.link && t.browse.link;
  const markName = mark === "inside" ? t.browse.holdsChanges : mark && t.diff.mark[mark];
  return (
    <>
      {row.kind === "folder" ? <ChevronRight className="chevron" /> : <Icon />}
      <bdi className={`clip mark-${mark ?? "none"}`} title={about ? `${row.path} (${about})` : row.path}>
        {visible(row.name)}
      </bdi>
      {mark && (
        <span className={`tree-mark mark-${mark}`} role="img" aria-label={markName} title={markName}>
          {LETTERS[mark]}
        </span>
      )}
    </>
  );
}
