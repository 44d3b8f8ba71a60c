import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import type { GitLogEntry, Place } from "../../api/generated";
import { FileList, FileRow } from "../../changes/FileList";
import { Ago } from "../../components/Ago";
import { Button, IconButton } from "../../components/Button";
import { shortCommit } from "../../components/commits";
import { Unanswered } from "../../components/feedback";
import { Fold } from "../../components/Fold";
import { LongText } from "../../components/LongText";
import { copy } from "../../components/toast";
import { useText } from "../../i18n";
import { useCommit, useLog } from "./queries";
import { GitFileDiff } from "./Uncommitted";

const MOST_REFS = 2;

export function History({ place }: { place: Place }): ReactNode {
  const t = useText();
  const query = useLog(place);
  if (!query.data || query.error) return <Unanswered query={query} />;
  if (query.data.length === 0) return <p className="empty">{t.git.noCommit}</p>;
  return (
    <>
      <ul className="git-log" aria-label={t.git.commits}>
        {query.data.map((commit) => (
          <li key={commit.id}>
            <Fold summary={<Summary commit={commit} />}>
              <Commit place={place} id={commit.id} />
            </Fold>
          </li>
        ))}
      </ul>
      {query.hasNextPage && (
        <Button look="link" isPending={query.isFetchingNextPage} onPress={() => void query.fetchNextPage()}>
          {t.common.showEarlier}
        </Button>
      )}
    </>
  );
}

function Summary({ commit: { subject, refs, at } }: { commit: GitLogEntry }): ReactNode {
  return (
    <>
      <bdi className="clip">{subject}</bdi>{" "}
      {refs.slice(0, MOST_REFS).map((name) => (
        <span key={name} className="tag clip">
          {name}
        </span>
      ))}{" "}
      <span className="end">
        <Ago at={at} />
      </span>
    </>
  );
}

function Commit({ place, id }: { place: Place; id: string }): ReactNode {
  const t = useText();
  const query = useCommit(place, id);
  if (!query.data) return <Unanswered query={query} />;
  const { author, at, body, changes } = query.data;
  return (
    <div className="git-commit">
      <div className="git-byline help">
        <span className="clip">
          <bdi>{author}</bdi> · {t.format.moment(at)} · <code>{shortCommit(id)}</code>
        </span>
        <IconButton label={t.git.copyId} icon={Copy} onPress={() => copy(id)} />
      </div>
      {body && <LongText text={body} look="prose" />}
      <FileList label={t.changes.list} files={changes.files} count={changes.count}>
        {({ path, from, mark }) => (
          <FileRow
            path={path}
            mark={mark}
            end={from !== null && <bdi className="clip">{t.git.was(from)}</bdi>}
            startsOpen={changes.count === 1}
          >
            <GitFileDiff place={place} sides={{ path, commit: id }} moves={[]} />
          </FileRow>
        )}
      </FileList>
    </div>
  );
}
