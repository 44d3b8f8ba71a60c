import { Folder, ListFilter, Repeat, Search, X } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { Dialog, DialogTrigger, Input, Popover, SearchField } from "react-aria-components";
import { keys, refresh } from "../api/cache";
import type { Status } from "../api/generated";
import { useSettings } from "../api/queries";
import { Button, IconButton } from "../components/Button";
import { Picker } from "../components/pickers";
import { StatusIcon } from "../components/StatusIcon";
import { useText } from "../i18n";
import { enterCards } from "./arrows";
import { NO_FILTERS, useBoard, type Kind } from "./view";

const STATUSES: Status[] = [
  "draft",
  "scheduled",
  "ready",
  "running",
  "waiting",
  "needs_attention",
  "done",
  "cancelled",
];
const ANY = "any";

const nameOf = (folder: string): string => folder.split(/[\\/]/).findLast(Boolean) ?? folder;

export function SearchBox({ onDone }: { onDone?: () => void }): ReactNode {
  const t = useText();
  const { typed, wantsSearch } = useBoard();
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (wantsSearch) box.current?.focus();
  }, [wantsSearch]);
  return (
    <SearchField
      className="search"
      aria-label={t.board.search}
      autoFocus={onDone !== undefined}
      value={typed}
      onChange={(value) => useBoard.setState({ typed: value })}
      onSubmit={onDone}
      onFocus={() => onDone ?? useBoard.setState({ wantsSearch: false })}
    >
      <Search />
      <Input ref={box} className="input" placeholder={t.board.search} onKeyDown={onDone ? undefined : enterCards} />
      {typed && <IconButton label={t.board.clear} icon={X} />}
    </SearchField>
  );
}

/** `holdsSearch` where the header has no room for it. */
export function FilterButton({ holdsSearch }: { holdsSearch: boolean }): ReactNode {
  const t = useText();
  const { status, folder, wantsSearch } = useBoard();
  const recent = useSettings().data?.recentFolders ?? [];
  const [isPressed, setPressed] = useState(false);
  const setOpen = (isOpen: boolean): void => {
    setPressed(isOpen);
    useBoard.setState({ wantsSearch: false });
    // No notice says that an item was made in a new folder.
    if (isOpen) void refresh(keys.settings);
  };
  const folders = [...new Set([...recent, ...(folder === null ? [] : [folder])])];
  const isAmbiguous = (path: string): boolean => folders.some((it) => it !== path && nameOf(it) === nameOf(path));
  const any = { id: ANY, name: t.board.any };
  return (
    <DialogTrigger isOpen={isPressed || (holdsSearch && wantsSearch)} onOpenChange={setOpen}>
      <IconButton label={holdsSearch ? t.board.searchAndFilter : t.board.filter} icon={ListFilter} />
      <Popover className="popover filters" placement="bottom end" offset={4}>
        <Dialog className="stack" aria-label={t.board.filter}>
          {holdsSearch && <SearchBox onDone={() => setOpen(false)} />}
          <Picker
            label={t.board.status}
            options={[
              any,
              ...STATUSES.map((id) => ({ id, name: t.status[id] })),
              { id: "schedules", name: t.schedule.all },
            ]}
            value={status ?? ANY}
            onChange={(id) => useBoard.setState({ status: id === ANY ? null : (id as Kind) })}
          />
          <Picker
            label={t.create.folder}
            options={[any, ...folders.map((id) => ({ id, name: isAmbiguous(id) ? id : nameOf(id) }))]}
            value={folder ?? ANY}
            onChange={(id) => useBoard.setState({ folder: id === ANY ? null : id })}
          />
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}

/** What narrows the board and cannot be seen in its header. */
export function ActiveFilters({ showsSearch }: { showsSearch: boolean }): ReactNode {
  const t = useText();
  const { status, folder, typed } = useBoard();
  const chips = [
    showsSearch && typed.trim() && { icon: <Search />, name: typed.trim(), without: { typed: "" } },
    status === "schedules" && { icon: <Repeat />, name: t.schedule.all, without: { status: null } },
    status &&
      status !== "schedules" && {
        icon: <StatusIcon status={status} isNamed />,
        name: t.status[status],
        without: { status: null },
      },
    folder && { icon: <Folder />, name: nameOf(folder), without: { folder: null } },
  ].flatMap((chip) => chip || []);
  return (
    chips.length > 0 && (
      <div className="chips active-filters" role="group" aria-label={t.board.active}>
        {chips.map(({ icon, name, without }) => (
          <span key={Object.keys(without)[0]} className="chip">
            {icon}
            <bdi className="clip">{name}</bdi>
            <IconButton label={t.common.remove(name)} icon={X} onPress={() => useBoard.setState(without)} />
          </span>
        ))}
        <Button look="quiet" onPress={() => useBoard.setState(NO_FILTERS)}>
          {t.board.clearAll}
        </Button>
      </div>
    )
  );
}
