import { ChevronRight, FileDiff, FileMinus, FilePlus, FileSymlink, FileWarning } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button as AriaButton } from "react-aria-components";
import type { GitMark } from "../api/generated";
import { Button } from "../components/Button";
import { useText } from "../i18n";

const FILES_AT_ONCE = 100;
const ICONS = {
  added: FilePlus,
  untracked: FilePlus,
  changed: FileDiff,
  deleted: FileMinus,
  renamed: FileSymlink,
  conflicted: FileWarning,
};

interface ListProps<File> {
  label: string;
  files: File[];
  /** With those that the Agent did not list. */
  count: number;
  children: (file: File) => ReactNode;
}

export function FileList<File extends { path: string }>({ label, files, count, children }: ListProps<File>): ReactNode {
  const t = useText();
  const [most, setMost] = useState(FILES_AT_ONCE);
  return (
    <>
      <ul className="files" aria-label={label}>
        {files.slice(0, most).map((file) => (
          <li key={file.path}>{children(file)}</li>
        ))}
      </ul>
      {files.length > most && (
        <Button look="link" onPress={() => setMost(most * 3)}>
          {t.changes.moreFiles(t.format.number(files.length - most))}
        </Button>
      )}
      {count > files.length && <p className="help tone-warning">{t.changes.unlisted(t.format.number(files.length))}</p>}
    </>
  );
}

interface RowProps {
  path: string;
  mark: GitMark;
  /** Words at the end of the name's line. */
  end?: ReactNode;
  /** Buttons after them. */
  tools?: ReactNode;
  startsOpen?: boolean;
  /** Its diff, which is rendered, and so fetched, only while it is open. */
  children: ReactNode;
}

export function FileRow({ path, mark, end, tools, startsOpen = false, children }: RowProps): ReactNode {
  const t = useText();
  const [isOpen, setOpen] = useState(startsOpen);
  const Icon = ICONS[mark];
  const cut = path.lastIndexOf("/", path.length - 2) + 1;
  return (
    <>
      <div className="file-head" data-open={isOpen || undefined}>
        <AriaButton className="fold-head" aria-expanded={isOpen} onPress={() => setOpen(!isOpen)}>
          <ChevronRight className="chevron" />
          <Icon className={`file-${mark}`} role="img" aria-label={t.diff.mark[mark]} />{" "}
          <bdi className="file-name code" dir="ltr" title={path}>
            {cut > 0 && <span className="clip faint">{path.slice(0, cut)}</span>}
            <span className="clip">{path.slice(cut)}</span>
          </bdi>{" "}
          {end && <span className="end">{end}</span>}
        </AriaButton>
        {tools}
      </div>
      {isOpen && <div className="fold-body">{children}</div>}
    </>
  );
}
