import { Folder, FolderCode } from "lucide-react";
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { Button as AriaButton } from "react-aria-components";
import { useIsLive } from "../api/agents";
import type { SessionView } from "../api/generated";
import { changeSession } from "../api/sessions";
import { IconButton } from "../components/Button";
import { isEnter } from "../components/fields";
import { catchFocus } from "../components/focus";
import { complain } from "../components/toast";
import { useText } from "../i18n";
import { openOverlay } from "../shell/overlay";
import type { BenchRoute } from "../shell/route";
import { DrawerButton } from "../shell/Sidebar";
import { closeWorkbench, openWorkbench, placeOf } from "../workbench/route";
import { useLatest } from "./SessionList";
import { SessionMenu } from "./SessionMenu";
import { useWishes } from "./wishes";

/** In characters, as the Agent counts a title and a Project's name. */
export const MAX_NAME = 200;

export function SessionHeader({ session, bench }: { session: SessionView; bench?: BenchRoute }): ReactNode {
  const t = useText();
  const { id, workspace } = session;
  const isRenaming = useWishes(({ renamed }) => renamed === id);
  const isLive = useIsLive();
  const hasBench = bench !== undefined;
  const title = useRef<HTMLButtonElement>(null);
  // When the field or the Workbench goes. At first the focus is the composer's.
  useEffect(
    () => (isRenaming || hasBench ? () => void setTimeout(() => catchFocus(title.current)) : undefined),
    [isRenaming, hasBench],
  );
  return (
    <header className="bar item-bar session-bar">
      <DrawerButton />
      <ProjectCrumb id={session.project} />
      {isRenaming ? (
        <TitleField session={session} />
      ) : (
        <h1>
          <AriaButton
            ref={title}
            isDisabled={!isLive}
            className="session-title clip"
            aria-description={t.sessions.rename}
            onPress={() => useWishes.setState({ renamed: id })}
          >
            <bdi title={t.sessions.rename}>{session.title ?? t.sessions.untitled}</bdi>
          </AriaButton>
        </h1>
      )}
      {session.archived && <span className="tag">{t.sessions.archived}</span>}
      <span className="session-folder" title={workspace}>
        <Folder role="img" aria-label={t.create.folder} />
        <bdi className="clip">{workspace.split(/[\\/]/).findLast(Boolean) ?? workspace}</bdi>
      </span>
      <SessionMenu label={t.item.more} session={session} />
      <IconButton
        label={t.workbench.name}
        icon={FolderCode}
        aria-pressed={hasBench}
        onPress={() => (hasBench ? closeWorkbench : openWorkbench)(placeOf(session, bench))}
      />
    </header>
  );
}

/** Leads to the Project's name and instruction. */
export function ProjectCrumb({ id }: { id?: string | null }): ReactNode {
  const t = useText();
  const project = useLatest().data?.projects.find((one) => one.id === id);
  return (
    project && (
      <>
        <AriaButton
          className="session-project clip"
          aria-description={t.project.edit}
          onPress={() => openOverlay({ type: "project", project })}
        >
          <bdi title={t.project.edit}>{project.name}</bdi>
        </AriaButton>
        <span className="faint session-slash" aria-hidden>
          /
        </span>
      </>
    )
  );
}

/** Saves on Enter and when it is left. Escape, or leaving it empty, keeps the title. */
function TitleField({ session: { id, title } }: { session: SessionView }): ReactNode {
  const t = useText();
  const [typed, setTyped] = useState(title ?? "");
  const isEnding = useRef(false);
  const end = (words: string): void => {
    if (isEnding.current) return;
    isEnding.current = true;
    const close = (): void => useWishes.setState(({ renamed }) => ({ renamed: renamed === id ? null : renamed }));
    if (!words || words === title) return close();
    changeSession(id, { type: "rename", title: words }).then(close, (thrown: unknown) => {
      isEnding.current = false;
      complain(thrown);
    });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isEnter(event)) end(typed.trim());
    else if (event.key === "Escape" && !event.nativeEvent.isComposing) end("");
  };
  return (
    <input
      autoFocus
      className="input session-title-field"
      aria-label={t.sessions.title}
      dir="auto"
      maxLength={MAX_NAME}
      value={typed}
      onFocus={({ target }) => target.select()}
      onChange={({ target }) => setTyped(target.value)}
      onKeyDown={onKeyDown}
      onBlur={() => end(typed.trim())}
    />
  );
}
