import {
  Copy,
  Ellipsis,
  ExternalLink,
  FilePlus,
  FolderPlus,
  ListCollapse,
  PencilLine,
  RefreshCw,
  Search as SearchIcon,
  TextSearch,
  Trash2,
} from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { useIsLive } from "../../api/agents";
import { Button, IconButton } from "../../components/Button";
import { CommandMenu, type Command } from "../../components/pickers";
import { copy } from "../../components/toast";
import { useText } from "../../i18n";
import { desks } from "./desk";
import { EntryDialog, type Chore } from "./EntryDialog";
import { refreshAll, type Marks } from "./live";
import { folderOf } from "./paths";
import { hasOwnEditor, openInEditor, type Site } from "./requests";
import type { EntryRow, Row } from "./rows";
import { Search } from "./Search";
import { Tree } from "./Tree";

interface Props {
  site: Site;
  rows: Row[] | undefined;
  marks: Marks;
  /** The file that shows. */
  shown: string | null;
  isSearching: boolean;
  onSearch: (isSearching: boolean) => void;
  onFind: () => void;
}

/** The tree or the search, with their commands. */
export function Side({ site, rows, marks, shown, isSearching, onSearch, onFind }: Props): ReactNode {
  const t = useText();
  const [chore, setChore] = useState<Chore | null>(null);
  // A row that is chosen stays so until another file shows.
  const [choice, setChoice] = useState({ shown, path: shown });
  if (choice.shown !== shown) setChoice({ shown, path: shown ?? choice.path });
  const choose = (path: string): void => setChoice({ shown, path });
  const row = useMemo(
    () => rows?.find((one): one is EntryRow => one.path === choice.path && one.kind !== "note"),
    [rows, choice.path],
  );
  const isDisabled = !useIsLive();
  const commandsFor = (row?: EntryRow): Command[] => {
    const folder = row?.kind === "folder" ? row.path : folderOf(row?.path ?? "");
    const creating = [
      { name: t.browse.newFile, icon: FilePlus, isDisabled, run: () => setChore({ type: "file", path: folder }) },
      { name: t.browse.newFolder, icon: FolderPlus, isDisabled, run: () => setChore({ type: "folder", path: folder }) },
    ];
    if (!row) return creating;
    const { path } = row;
    return [
      ...creating,
      { name: t.browse.rename, icon: PencilLine, isDisabled, run: () => setChore({ type: "rename", path }) },
      { name: t.browse.trash, icon: Trash2, isDisabled, run: () => setChore({ type: "trash", path }) },
      { name: t.browse.copyPath, icon: Copy, run: () => copy(path) },
      ...(row.kind === "file" && hasOwnEditor()
        ? [{ name: t.browse.ownEditor, icon: ExternalLink, run: () => openInEditor(site.place, path) }]
        : []),
    ];
  };
  const general = [
    { name: t.browse.collapseAll, icon: ListCollapse, run: () => desks.edit(site.folder, { expanded: [] }) },
    { name: t.board.refresh, icon: RefreshCw, run: () => refreshAll(site) },
  ];
  return (
    <div className="files-side">
      <div className="files-bar">
        <Button look="quiet" icon={SearchIcon} onPress={onFind}>
          <span className="clip">{t.browse.find}</span>
        </Button>
        <IconButton
          label={t.browse.search}
          icon={TextSearch}
          aria-pressed={isSearching}
          onPress={() => onSearch(!isSearching)}
        />
        <CommandMenu
          label={t.browse.commands}
          icon={Ellipsis}
          commands={[...commandsFor(isSearching ? undefined : row), ...general]}
        />
      </div>
      {isSearching ? (
        <Search site={site} onLeave={() => onSearch(false)} />
      ) : rows?.length ? (
        <Tree
          {...{ site, rows, marks, commandsFor, onFind }}
          chosen={choice.path}
          onChoose={choose}
          onChore={setChore}
        />
      ) : (
        <p className="empty late">{rows ? t.browse.emptyFolder : t.common.loading}</p>
      )}
      {chore && <EntryDialog site={site} chore={chore} onDone={choose} onClose={() => setChore(null)} />}
    </div>
  );
}
