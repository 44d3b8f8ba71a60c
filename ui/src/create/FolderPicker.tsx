import { ArrowUp, Folder, FolderGit2 } from "lucide-react";
import { useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { ListBox, ListBoxItem, ListLayout, Virtualizer } from "react-aria-components";
import { useFolders } from "../api/queries";
import { Button, IconButton } from "../components/Button";
import { Note } from "../components/feedback";
import { Field, isCtrlEnter, isEnter, Switch } from "../components/fields";
import { Sheet } from "../components/Sheet";
import { useText } from "../i18n";

const LAYOUT = { rowSize: 30, padding: 4 };

interface Props {
  agent: string;
  /** Left out, it begins in the home folder there. */
  start?: string;
  onChoose: (path: string) => void;
  onClose: () => void;
}

/** Browses a remote Agent's machine, which the system's own dialog cannot see. */
export function FolderPicker({ agent, start, onChoose, onClose }: Props): ReactNode {
  const t = useText();
  const words = t.agents.folders;
  const [wanted, setWanted] = useState(start);
  const [typed, setTyped] = useState<string | null>(null);
  const [showsHidden, setShowsHidden] = useState(false);
  const { data, error, isPlaceholderData, isFetching, refetch } = useFolders(wanted, showsHidden);
  // A folder that cannot be read leaves the last one in sight, so that there is a way on.
  const [shown, setShown] = useState(data);
  if (data && data !== shown) setShown(data);
  const body = useRef<HTMLDivElement>(null);

  const open = (path: string | null | undefined): void => {
    if (path === null) return;
    setTyped(null);
    if (path === wanted) void refetch();
    else setWanted(path);
  };
  const isOpen = data !== undefined && !isPlaceholderData && !error;
  const canChoose = typed === null ? isOpen : typed.trim() !== "";
  const choose = (): void => {
    if (!canChoose) return;
    onChoose(typed?.trim() ?? data?.path ?? "");
    onClose();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const isTyping = event.target instanceof HTMLInputElement;
    if (isCtrlEnter(event)) choose();
    else if (isTyping && isEnter(event)) open(typed === null ? wanted : typed.trim() || undefined);
    else if (isTyping && event.key === "ArrowDown") body.current?.querySelector<HTMLElement>("[role=listbox]")?.focus();
    else if (!isTyping && ["Backspace", "ArrowLeft"].includes(event.key)) open(shown?.parent ?? null);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  return (
    <Sheet title={words.title(agent)} onClose={onClose}>
      <div className="sheet-body folder-picker" ref={body} onKeyDownCapture={onKeyDown}>
        <div className="beside">
          <IconButton
            look="plain"
            label={words.up}
            icon={ArrowUp}
            isDisabled={shown?.parent === null}
            onPress={() => open(shown?.parent ?? undefined)}
          />
          <Field
            isCode
            aria-label={words.path}
            value={typed ?? (isOpen ? data.path : (wanted ?? ""))}
            onChange={setTyped}
          />
        </div>
        {error && <Note tone="bad">{error.message}</Note>}
        <Virtualizer layout={ListLayout} layoutOptions={LAYOUT}>
          <ListBox
            key={shown?.path}
            autoFocus="first"
            aria-label={words.list}
            items={shown?.folders ?? []}
            onAction={(path) => open(String(path))}
            renderEmptyState={() => <p className="empty">{shown ? words.none : isFetching && t.common.loading}</p>}
          >
            {({ name, path, isRepository }) => (
              <ListBoxItem id={path} className="option" textValue={name}>
                {isRepository ? <FolderGit2 /> : <Folder />}
                <bdi className="clip">{name}</bdi>
                {isRepository && <span className="tag">{words.repository}</span>}
              </ListBoxItem>
            )}
          </ListBox>
        </Virtualizer>
        <p className="help">{shown?.truncated ? words.truncated(t.format.number(shown.folders.length)) : words.keys}</p>
      </div>
      <div className="sheet-foot">
        <Switch label={words.hidden} isOn={showsHidden} onChange={setShowsHidden} />
        <Button onPress={onClose}>{t.common.cancel}</Button>
        <Button look="primary" isDisabled={!canChoose} onPress={choose}>
          {words.choose}
        </Button>
      </div>
    </Sheet>
  );
}
