import { Check, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Menu, MenuItem } from "react-aria-components";
import { useIsLive } from "../api/agents";
import { keys, refresh } from "../api/cache";
import { ask } from "../api/client";
import type { SessionView } from "../api/generated";
import { changeSession } from "../api/sessions";
import { Button } from "../components/Button";
import { Confirm } from "../components/Confirm";
import { Note } from "../components/feedback";
import { Sheet } from "../components/Sheet";
import { complain } from "../components/toast";
import { useText } from "../i18n";
import { closeOverlay, openOverlay, type Overlay } from "../shell/overlay";
import { currentRoute, go } from "../shell/route";
import { discardDrafts, HandOverDialog } from "./HandOverDialog";
import { forget } from "./memory";
import { DeleteProjectDialog, ProjectDialog } from "./ProjectDialog";
import { useLatest } from "./SessionList";

const NO_PROJECT = "none";

export function SessionDialogs({ overlay }: { overlay: Overlay }): ReactNode {
  switch (overlay.type) {
    case "project":
      return <ProjectDialog project={overlay.project} adopts={overlay.adopts} />;
    case "deleteProject":
      return <DeleteProjectDialog project={overlay.project} />;
    case "moveSession":
      return <MoveDialog session={overlay.session} />;
    case "deleteSession":
      return <DeleteDialog session={overlay.session} />;
    case "handOver":
      return <HandOverDialog session={overlay.session} />;
    default:
      return null;
  }
}

function MoveDialog({ session }: { session: SessionView }): ReactNode {
  const t = useText();
  const isLive = useIsLive();
  const options = [{ id: NO_PROJECT, name: t.project.without }, ...(useLatest().data?.projects ?? [])];
  const move = (id: string): void => {
    closeOverlay();
    changeSession(session.id, { type: "move", project: id === NO_PROJECT ? undefined : id }).catch(complain);
  };
  return (
    <Sheet title={t.sessions.move} size="small" onClose={closeOverlay}>
      <div className="sheet-body project-choices">
        <Menu
          autoFocus
          aria-label={t.project.all}
          selectionMode="single"
          selectedKeys={[session.project ?? NO_PROJECT]}
        >
          {options.map(({ id, name }) => (
            <MenuItem
              key={id}
              id={id}
              className="option"
              textValue={name}
              isDisabled={!isLive}
              onAction={() => move(id)}
            >
              <bdi className="clip">{name}</bdi>
              <Check className="tick" />
            </MenuItem>
          ))}
        </Menu>
      </div>
      <div className="sheet-foot">
        <Button icon={Plus} onPress={() => openOverlay({ type: "project", adopts: session.id })}>
          {t.project.create}
        </Button>
      </div>
    </Sheet>
  );
}

function DeleteDialog({ session: { id, title, worktree } }: { session: SessionView }): ReactNode {
  const t = useText();
  // Only the worktree that was warned of is given up. The Agent refuses if one with changes has come since.
  const discard = worktree !== null;
  const remove = async (): Promise<void> => {
    await ask("done", { type: "session", session: id, op: { type: "delete", discard } });
    const route = currentRoute();
    forget(id);
    discardDrafts(id);
    if (route.page === "session" && route.id === id) go({ page: "newSession" });
    void refresh(keys.sessions);
  };
  return (
    <Confirm
      title={t.sessions.delete}
      yes={discard ? t.sessions.discard : t.sessions.delete}
      no={t.item.keep}
      onYes={() => void remove().catch(complain)}
      onClose={closeOverlay}
    >
      {discard && <Note tone="warning">{t.sessions.discardHelp}</Note>}
      <p>{t.sessions.deleteHelp(title ?? t.sessions.untitled)}</p>
    </Confirm>
  );
}
