import type { Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { Eye, PencilLine, WrapText } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { Button, IconButton } from "../../components/Button";
import { createDrafts } from "../../components/drafts";
import { Note } from "../../components/feedback";
import { useText } from "../../i18n";
import { useShortcuts } from "../../palette/shortcuts";
import { useFocusWish } from "./desk";
import { Editor } from "./Editor";
import { FileBar } from "./FileBar";
import { PREVIEWS } from "./previews";
import type { Site, TextBody } from "./requests";
import { useSaving } from "./saving";
import { discard, idOf, keep, unsavedOf, useUnsaved } from "./unsaved";

const PROSE = /\.(md|markdown|txt|rst|adoc)$/i;

/** By file. What the user has not chosen goes by the kind of file. */
const looks = createDrafts<{ isPreview?: boolean; wraps?: boolean }>({});

interface Props {
  site: Site;
  path: string;
  line?: number;
  /** Left out where there are unsaved edits, and the file is gone or no longer text. */
  disk?: TextBody;
}

export function TextFile({ site, path, line, disk }: Props): ReactNode {
  const t = useText();
  const id = idOf(site.folder, path);
  const unsaved = useUnsaved(({ all }) => all[id]);
  const { save, isSaving, canSave } = useSaving(site, path);
  const view = useRef<EditorView>(null);
  const choices = useRef<HTMLDivElement>(null);

  const isOnDisk = (text: { length: number }): boolean =>
    text.length === disk?.text.length && String(text) === disk.text;
  const take = (text: Text): void => {
    const earlier = unsavedOf(site, path);
    if (isOnDisk(text) && !isSaving) discard(site, path);
    else keep({ ...site, path, text, base: earlier ? earlier.base : (disk?.digest ?? null) });
  };
  useEffect(() => {
    if (!isSaving && disk && String(unsavedOf(site, path)?.text) === disk.text) discard(site, path);
  }, [site, path, disk, isSaving]);
  const isAtOdds = unsaved !== undefined && !isSaving && unsaved.base !== disk?.digest;
  const trySaving = (): void => (isAtOdds ? choices.current?.focus() : save(unsaved?.base ?? undefined));
  useShortcuts([{ key: "s", run: trySaving }]);
  const choose = (choice: () => void): void => {
    choice();
    view.current?.focus();
  };

  const Preview = PREVIEWS.find(([ending]) => ending.test(path))?.[1];
  const look = looks.use(id);
  const [beganAsPreview] = useState(!unsaved && !!disk?.text && line === undefined);
  useEffect(() => void (line !== undefined && looks.edit(id, { isPreview: false })), [id, line]);
  const isPreview = Preview !== undefined && !isAtOdds && (look.isPreview ?? beganAsPreview);
  const wraps = look.wraps ?? PROSE.test(path);
  const togglePreview = (): void => {
    useFocusWish.setState({ path: isPreview ? path : null });
    looks.edit(id, { isPreview: !isPreview });
  };
  const facts = [disk && disk.lineEnds !== "lf" && t.browse.lineEnds[disk.lineEnds], disk?.bom && "BOM"];
  const lineNow = (): number | undefined =>
    view.current?.state.doc.lineAt(view.current.state.selection.main.head).number;
  return (
    <>
      <FileBar site={site} path={path} facts={facts} line={lineNow}>
        {unsaved && !isAtOdds && (
          <Button look="primary" isPending={isSaving} isDisabled={!canSave} onPress={() => choose(trySaving)}>
            {t.common.save}
          </Button>
        )}
        {!isPreview && (
          <IconButton
            label={t.browse.wrap}
            icon={WrapText}
            aria-pressed={wraps}
            onPress={() => looks.edit(id, { wraps: !wraps })}
          />
        )}
        {Preview && !isAtOdds && (
          <Button look="quiet" icon={isPreview ? PencilLine : Eye} onPress={togglePreview}>
            {isPreview ? t.browse.edit : t.browse.preview}
          </Button>
        )}
      </FileBar>
      {disk?.readOnly && <Note tone="info">{t.browse.readOnly[disk.readOnly]}</Note>}
      {isAtOdds && (
        <Note tone="warning">
          <p>{disk ? t.browse.changedOnDisk : t.browse.goneFromDisk}</p>
          <div className="buttons" ref={choices} tabIndex={-1}>
            <Button isDisabled={!canSave} onPress={() => choose(() => save(disk?.digest))}>
              {t.browse.saveMine}
            </Button>
            <Button onPress={() => choose(() => discard(site, path))}>
              {disk ? t.browse.takeDisk : t.browse.discard}
            </Button>
          </div>
        </Note>
      )}
      {isPreview ? (
        <Preview site={site} path={path} text={String(unsaved?.text ?? disk?.text)} />
      ) : (
        <Editor
          {...{ id, path, line, wraps }}
          viewRef={view}
          text={unsaved?.text ?? disk?.text ?? ""}
          other={isAtOdds ? disk?.text : undefined}
          isReadOnly={!unsaved && disk?.readOnly !== null}
          onChange={take}
        />
      )}
    </>
  );
}
