import { useEffect, type ReactNode } from "react";
import type { SessionView } from "../api/generated";
import { useSession } from "../api/sessions";
import { Chat } from "../chat/Chat";
import { NewChat } from "../chat/NewChat";
import { Divider } from "../components/Divider";
import { Unanswered } from "../components/feedback";
import { useText } from "../i18n";
import { useLayout } from "../shell/layout";
import { go, href, type NewSessionRoute, type SessionRoute } from "../shell/route";
import { DrawerButton } from "../shell/Sidebar";
import { useBenchSplit } from "../shell/split";
import { openFile, placeOf } from "../workbench/route";
import { SessionBench } from "../workbench/SessionBench";
import { beginHandOver } from "./HandOverDialog";
import { forget, useMemory, useRemembering } from "./memory";
import { ProjectCrumb, SessionHeader } from "./SessionHeader";
import { useLatest } from "./SessionList";

export function SessionPage({ route }: { route: SessionRoute }): ReactNode {
  const t = useText();
  const query = useSession(route.id);
  const isGone = query.error?.code === "not_found";
  useEffect(() => void (isGone && forget(route.id)), [isGone, route.id]);
  if (query.data && !isGone) return <OpenSession session={query.data} route={route} />;
  return (
    <>
      <header className="bar">
        <DrawerButton />
      </header>
      {isGone ? (
        <div className="empty">
          <h1>{t.sessions.gone}</h1>
          <a className="button plain" href={href({ page: "newSession" })}>
            {t.sessions.start}
          </a>
        </div>
      ) : (
        <div className="banner">
          <Unanswered query={query} />
        </div>
      )}
    </>
  );
}

function OpenSession({ session, route }: { session: SessionView; route: SessionRoute }): ReactNode {
  const t = useText();
  const { id, workspace } = session;
  const split = useBenchSplit();
  const isCovered = useLayout().doesBenchFill && route.bench !== undefined;
  useRemembering(route, session);
  const show = (path: string, line?: number): void => openFile(placeOf(session), path, line);
  return (
    <div className="item">
      <div className="item-main" hidden={isCovered}>
        <SessionHeader session={session} bench={route.bench} />
        <Chat
          session={session}
          at={route.at}
          onCreateItem={(text, attachments) => beginHandOver(id, { text, attachments, workspace })}
          onOpenFile={show}
        />
      </div>
      {route.bench && !isCovered && <Divider label={t.workbench.resize} split={split} />}
      {route.bench && <SessionBench session={session} route={route.bench} width={isCovered ? "100%" : split.width} />}
    </div>
  );
}

export function NewSessionPage({ route }: { route: NewSessionRoute }): ReactNode {
  const t = useText();
  const projects = useLatest().data?.projects;
  // It may have been deleted since.
  const project = projects ? projects.find(({ id }) => id === route.project)?.id : route.project;
  useEffect(() => void useMemory.setState({ last: route }), [route]);
  return (
    <div className="item">
      <div className="item-main">
        <header className="bar item-bar session-bar">
          <DrawerButton />
          <ProjectCrumb id={project} />
          <h1 className="clip">{t.sessions.create}</h1>
        </header>
        <NewChat
          project={project}
          onCreated={(id) => go({ page: "session", id })}
          onCreateItem={(text, attachments, workspace) => beginHandOver(undefined, { text, attachments, workspace })}
        />
      </div>
    </div>
  );
}
