import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { useIsLive } from "../../api/agents";
import { ask } from "../../api/client";
import type { FilesOp } from "../../api/generated";
import { Button } from "../../components/Button";
import { Confirm } from "../../components/Confirm";
import { Note } from "../../components/feedback";
import { Field } from "../../components/fields";
import { Sheet } from "../../components/Sheet";
import { announce, complain } from "../../components/toast";
import { useText } from "../../i18n";
import { closeTabs, collapse, desks, edit, expand, noteRename } from "./desk";
import { refreshAll } from "./live";
import { folderOf, foldersTo, isWithin, join, nameOf, resolve, visible } from "./paths";
import type { Site } from "./requests";
import { unsavedOf } from "./unsaved";

/** For a new file or folder, `path` is the folder that it goes into. */
export interface Chore {
  type: "file" | "folder" | "rename" | "trash";
  path: string;
}

interface Props {
  site: Site;
  chore: Chore;
  /** With the path that now exists. */
  onDone: (path: string) => void;
  onClose: () => void;
}

async function send(site: Site, op: FilesOp): Promise<void> {
  await ask("done", { type: "files", place: site.place, op });
  refreshAll(site);
}

export function EntryDialog(props: Props): ReactNode {
  const t = useText();
  const { site, chore, onClose } = props;
  if (chore.type !== "trash") return <NameDialog {...props} />;
  const { path } = chore;
  const name = visible(nameOf(path));
  const trash = async (): Promise<void> => {
    await send(site, { type: "trash", path });
    collapse(site, path);
    closeTabs(
      site,
      desks.read(site.folder).tabs.filter((tab) => isWithin(tab, path) && !unsavedOf(site, tab)),
    );
    announce(t.browse.trashed(name));
  };
  return (
    <Confirm
      title={t.browse.trashTitle(name)}
      yes={t.browse.trash}
      no={t.common.cancel}
      onYes={() => trash().catch(complain)}
      onClose={onClose}
    >
      <p>{t.browse.trashHelp}</p>
    </Confirm>
  );
}

function NameDialog({ site, chore: { type, path }, onDone, onClose }: Props): ReactNode {
  const t = useText();
  const isRename = type === "rename";
  const folder = isRename ? folderOf(path) : path;
  const [name, setName] = useState(isRename ? nameOf(path) : "");
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    const input = form.current?.querySelector("input");
    const dot = input?.value.lastIndexOf(".") ?? 0;
    input?.setSelectionRange(0, dot > 0 ? dot : input.value.length);
  }, []);
  const { mutate, isPending, error } = useMutation({
    mutationFn: async () => {
      // One that leads out goes as it was typed, for the Agent to refuse.
      const to = resolve(folder, name) ?? join(folder, name);
      const isFolder = type === "folder" || name.endsWith("/");
      await send(site, isRename ? { type: "rename", path, to } : { type: "create", path: to, folder: isFolder });
      onClose();
      if (isRename) noteRename(site, path, to);
      else if (isFolder) expand(site, [...foldersTo(to), to]);
      else edit(site, to);
      onDone(to);
    },
  });
  const title = isRename
    ? t.browse.renameTitle(visible(nameOf(path)))
    : type === "file"
      ? t.browse.newFile
      : t.browse.newFolder;
  const isBarred = !useIsLive() || name.trim() === "";
  return (
    <Sheet title={title} size="small" onClose={onClose}>
      <form
        ref={form}
        onSubmit={(event) => {
          event.preventDefault();
          if (!isBarred && !isPending) mutate();
        }}
      >
        <div className="sheet-body">
          <Field
            autoFocus
            isCode
            label={t.browse.name}
            help={t.browse.nameHelp(visible(folder))}
            value={name}
            onChange={setName}
          />
          {error && <Note tone="bad">{error.message}</Note>}
        </div>
        <div className="sheet-foot">
          <Button onPress={onClose}>{t.common.cancel}</Button>
          <Button look="primary" type="submit" isDisabled={isBarred} isPending={isPending}>
            {isRename ? t.browse.rename : t.browse.create}
          </Button>
        </div>
      </form>
    </Sheet>
  );
}
