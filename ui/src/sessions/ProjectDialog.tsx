import { useMutation } from "@tanstack/react-query";
import { useId, type FormEvent, type KeyboardEvent, type ReactNode } from "react";
import { useIsLive } from "../api/agents";
import { keys, refresh } from "../api/cache";
import { ask } from "../api/client";
import type { Project } from "../api/generated";
import { changeSession } from "../api/sessions";
import { Button } from "../components/Button";
import { Confirm } from "../components/Confirm";
import { createDrafts } from "../components/drafts";
import { Note } from "../components/feedback";
import { Field, GrowingText, isCtrlEnter } from "../components/fields";
import { Sheet } from "../components/Sheet";
import { complain } from "../components/toast";
import { useText } from "../i18n";
import { closeOverlay } from "../shell/overlay";
import { MAX_NAME } from "./SessionHeader";

/** By the Project's id. Closing the dialog keeps what was typed, and Cancel drops it. */
const drafts = createDrafts<Partial<Project>>({}, "project-drafts");

export function ProjectDialog({ project, adopts }: { project?: Project; adopts?: string }): ReactNode {
  const t = useText();
  const id = useId();
  const isLive = useIsLive();
  const key = project?.id ?? "new";
  const { name = "", instruction = "" } = { ...project, ...drafts.use(key) };
  const leave = (): void => {
    closeOverlay();
    drafts.discard(key);
  };
  const { mutate, isPending, error } = useMutation({
    mutationFn: async () => {
      if (!name.trim()) throw new Error(t.project.noName);
      const saved = await ask("project", { type: "saveProject", project: project?.id, name, instruction });
      if (adopts) await changeSession(adopts, { type: "move", project: saved.id }).catch(complain);
      void refresh(keys.sessions);
    },
    onSuccess: leave,
  });
  const submit = (event: FormEvent | KeyboardEvent): void => {
    event.preventDefault();
    if (isLive && !isPending) mutate();
  };
  return (
    <Sheet title={project ? t.project.edit : t.project.create} onClose={closeOverlay}>
      <form noValidate onSubmit={submit}>
        <div className="sheet-body">
          <Field
            autoFocus
            label={t.project.name}
            maxLength={MAX_NAME}
            value={name}
            onChange={(typed) => drafts.edit(key, { name: typed })}
          />
          <div className="field">
            <label className="label" htmlFor={id}>
              {t.project.instruction}
            </label>
            <div className="writing">
              <GrowingText
                id={id}
                rows={6}
                aria-describedby={`${id}-help`}
                placeholder={t.project.instructionHint}
                value={instruction}
                onChange={({ target }) => drafts.edit(key, { instruction: target.value })}
                onKeyDown={(event) => isCtrlEnter(event) && submit(event)}
              />
            </div>
            <p className="help" id={`${id}-help`}>
              {t.project.instructionHelp}
            </p>
          </div>
        </div>
        <div className="sheet-foot">
          {error && <Note tone="bad">{error.message}</Note>}
          <Button onPress={leave}>{t.common.cancel}</Button>
          <Button look="primary" type="submit" isDisabled={!isLive} isPending={isPending}>
            {project ? t.common.save : t.project.submit}
          </Button>
        </div>
      </form>
    </Sheet>
  );
}

export function DeleteProjectDialog({ project: { id, name } }: { project: Project }): ReactNode {
  const t = useText();
  const remove = async (): Promise<void> => {
    await ask("done", { type: "deleteProject", project: id });
    drafts.discard(id);
    void refresh(keys.sessions);
  };
  return (
    <Confirm
      title={t.project.delete}
      yes={t.project.delete}
      no={t.item.keep}
      onYes={() => void remove().catch(complain)}
      onClose={closeOverlay}
    >
      <p>{t.project.deleteHelp(name)}</p>
    </Confirm>
  );
}
