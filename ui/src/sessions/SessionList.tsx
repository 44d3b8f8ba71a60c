import { ChevronRight, Ellipsis, Pencil, Plus, SquarePen, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button as AriaButton } from "react-aria-components";
import { useIsLive } from "../api/agents";
import type { Project, SessionHit, SessionListing, SessionView } from "../api/generated";
import { useSessions, type SessionFilter } from "../api/sessions";
import { Button, IconButton } from "../components/Button";
import { Unanswered } from "../components/feedback";
import { Fold } from "../components/Fold";
import { CommandMenu } from "../components/pickers";
import { useText } from "../i18n";
import { closeOverlay, openOverlay } from "../shell/overlay";
import { go, useRoute } from "../shell/route";
import { useMemory } from "./memory";
import { SessionRow } from "./SessionRow";

const PAGE = 50;

/** The listing that also names the Projects. */
export const useLatest = (): ReturnType<typeof useSessions> => useSessions({ limit: PAGE });

function usePaged(filter: SessionFilter): { query: ReturnType<typeof useSessions>; more: ReactNode } {
  const t = useText();
  const [limit, setLimit] = useState(PAGE);
  const query = useSessions({ ...filter, limit });
  const more = query.data?.more && (
    <Button look="quiet" isPending={query.isPlaceholderData} onPress={() => setLimit(limit + PAGE)}>
      {t.common.showMore}
    </Button>
  );
  return { query, more };
}

interface ListProps {
  label: string;
  sessions: SessionView[];
  search?: string;
  hits?: SessionHit[];
}

function List({ label, sessions, search, hits }: ListProps): ReactNode {
  const route = useRoute();
  return (
    sessions.length > 0 && (
      <ul aria-label={label}>
        {sessions.map((session) => (
          <SessionRow
            key={session.id}
            session={session}
            isOpen={route.page === "session" && route.id === session.id}
            search={search}
            hit={hits?.find((hit) => hit.session === session.id)}
          />
        ))}
      </ul>
    )
  );
}

/** The Sessions that the Agent finds for a filter. */
export function Listed({ filter, label, none }: { filter: SessionFilter; label: string; none: string }): ReactNode {
  const { query, more } = usePaged(filter);
  const { sessions = [], hits } = query.data ?? {};
  const shown = filter.project ? sessions.filter(({ pinned }) => !pinned) : sessions;
  return (
    <>
      <Unanswered query={query} />
      <List label={label} sessions={shown} search={filter.search} hits={hits} />
      {query.data?.sessions.length === 0 && (
        <p className="help" role="status">
          {none}
        </p>
      )}
      {more}
    </>
  );
}

/** Each Session stands once: pinned, else in its Project, else among the recent ones. */
export function Groups(): ReactNode {
  const t = useText();
  const { query, more } = usePaged({});
  const isStale = !useIsLive() || query.isError;
  const listing = query.data;
  if (!listing) return <Unanswered query={query} />;
  const pinned = listing.sessions.filter((session) => session.pinned);
  const recent = listing.sessions.filter((session) => !session.pinned && session.project === null);
  return (
    <>
      {isStale && <p className="help tone-warning">{t.failure.outOfDate}</p>}
      {pinned.length > 0 && <h2 className="session-group">{t.sessions.pinned}</h2>}
      <List label={t.sessions.pinned} sessions={pinned} />
      <div className="session-group">
        <h2>{t.project.all}</h2>
        <IconButton label={t.project.create} icon={Plus} onPress={() => openOverlay({ type: "project" })} />
      </div>
      {listing.projects.map((project) => (
        <ProjectGroup key={project.id} project={project} listing={listing} />
      ))}
      {(recent.length > 0 || listing.sessions.length === 0) && <h2 className="session-group">{t.sessions.recent}</h2>}
      <List label={t.sessions.recent} sessions={recent} />
      {listing.sessions.length === 0 && <p className="help">{t.sessions.none}</p>}
      {more}
      <Fold summary={t.sessions.archived}>
        <Listed filter={{ archived: true }} label={t.sessions.archived} none={t.sessions.noneArchived} />
      </Fold>
    </>
  );
}

function ProjectGroup({ project, listing }: { project: Project; listing: SessionListing }): ReactNode {
  const t = useText();
  const { id, name } = project;
  const isFolded = useMemory(({ folded }) => folded.includes(id));
  const toggle = (): void =>
    void useMemory.setState(({ folded }) => ({
      folded: isFolded ? folded.filter((one) => one !== id) : [...folded, id],
    }));
  const begin = (): void => {
    closeOverlay();
    go({ page: "newSession", project: id });
  };
  const own = listing.sessions.filter((session) => session.project === id);
  const commands = [
    { name: t.project.edit, icon: Pencil, run: () => openOverlay({ type: "project", project }) },
    { name: t.project.delete, icon: Trash2, run: () => openOverlay({ type: "deleteProject", project }) },
  ];
  return (
    <>
      <div className="project-row">
        <AriaButton className="project-name" aria-expanded={!isFolded} onPress={toggle}>
          <ChevronRight className="chevron" />
          <bdi className="clip">{name}</bdi>{" "}
          {isFolded && own.some(({ asking }) => asking) && (
            <span className="project-asks" role="img" aria-label={t.sessions.asking} />
          )}
        </AriaButton>
        <IconButton label={t.project.newSession(name)} icon={SquarePen} onPress={begin} />
        <CommandMenu label={t.sessions.moreFor(name)} icon={Ellipsis} commands={commands} />
      </div>
      {!isFolded && (
        <div className="project-sessions">
          {/* Its older Sessions may lie beyond the end of the listing. */}
          {listing.more ? (
            <Listed filter={{ project: id }} label={name} none={t.project.none} />
          ) : own.length > 0 ? (
            <List label={name} sessions={own.filter(({ pinned }) => !pinned)} />
          ) : (
            <p className="help">{t.project.none}</p>
          )}
        </div>
      )}
    </>
  );
}
