import { Check, Minus, Pencil, Plus, Undo2 } from "lucide-react";
import { useMemo, type KeyboardEvent, type ReactNode } from "react";
import type { GitChange, GitChanges, GitOp, GitStatus, Place } from "../../api/generated";
import { DiffView } from "../../changes/DiffView";
import { FileList, FileRow } from "../../changes/FileList";
import { readPatch } from "../../changes/patch";
import { Ago } from "../../components/Ago";
import { IconButton } from "../../components/Button";
import { Unanswered } from "../../components/feedback";
import { GrowingText, isCtrlEnter } from "../../components/fields";
import { Fold } from "../../components/Fold";
import { useText } from "../../i18n";
import { keyOfPlace, openFile } from "../route";
import { ActButton } from "./ActButton";
import { act, commitDrafts, useActing } from "./acting";
import { useGitDiff, type Sides } from "./queries";

/** With no more changed files than this, their diffs start open. */
const FEW = 3;
const ICONS = { stage: Plus, unstage: Minus, discard: Undo2 };
type Move = keyof typeof ICONS;
type Group = "conflicts" | "staged" | "unstaged";
const MOVES: Record<Group, Move[]> = { conflicts: [], staged: ["unstage"], unstaged: ["discard", "stage"] };

interface Props {
  place: Place;
  status: GitStatus;
}

export function Uncommitted({ place, status }: Props): ReactNode {
  const t = useText();
  const groups = (["conflicts", "staged", "unstaged"] as const).filter((group) => status[group].count > 0);
  return (
    <>
      {groups.length === 0 && <p className="empty">{t.git.clean}</p>}
      {groups.length > 0 && !status.operation && <CommitBox place={place} status={status} />}
      {groups.map((group) => (
        <Section key={group} place={place} status={status} group={group} />
      ))}
      {status.discards.length > 0 && (
        <Fold summary={t.git.discards(status.discards.length)}>
          <ul>
            {status.discards.map(({ id, at, paths }) => (
              <li key={id} className="git-discard">
                <bdi className="clip code">{t.git.some(paths)}</bdi>
                <Ago at={at} />
                <ActButton place={place} op={{ type: "restore", discard: id }} label={t.git.restore} look="quiet" />
              </li>
            ))}
          </ul>
        </Fold>
      )}
    </>
  );
}

function CommitBox({ place, status: { staged, conflicts } }: Props): ReactNode {
  const t = useText();
  const key = keyOfPlace(place);
  const { message } = commitDrafts.use(key);
  const op: GitOp = { type: "commit", message };
  const { isDisabled } = useActing(place);
  const isBarred = staged.count === 0 || conflicts.count > 0 || message.trim() === "";
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isCtrlEnter(event)) return;
    event.preventDefault();
    if (!isBarred && !isDisabled) void act(place, op);
  };
  return (
    <div className="writing">
      <GrowingText
        rows={1}
        aria-label={t.git.message}
        placeholder={t.git.message}
        value={message}
        onChange={(event) => commitDrafts.edit(key, { message: event.target.value })}
        onKeyDown={onKeyDown}
      />
      <div className="writing-tools">
        <p className="help clip">{t.git.toCommit(staged.count)}</p>
        <ActButton place={place} op={op} label={t.git.commit} look="primary" isBarred={isBarred} />
      </div>
    </div>
  );
}

function Section({ place, status, group }: Props & { group: Group }): ReactNode {
  const t = useText();
  const { files, count }: GitChanges = status[group];
  const isFew = status.conflicts.count + status.staged.count + status.unstaged.count <= FEW;
  const row = ({ path, from, mark }: GitChange): ReactNode => (
    <FileRow
      path={path}
      mark={mark}
      end={from !== null && <bdi className="clip">{t.git.was(from)}</bdi>}
      startsOpen={isFew}
      tools={
        <>
          {mark !== "deleted" && !path.endsWith("/") && (
            <IconButton label={t.git.open(path)} icon={Pencil} onPress={() => openFile(place, path)} />
          )}
          {MOVES[group].map((type) => (
            <ActButton
              key={type}
              place={place}
              op={{ type, paths: [path] }}
              label={t.git.file[type](path)}
              icon={ICONS[type]}
              look="icon"
            />
          ))}
          {group === "conflicts" && (
            <ActButton
              place={place}
              op={{ type: "stage", paths: [path] }}
              label={t.git.resolved(path)}
              icon={Check}
              look="icon"
            />
          )}
        </>
      }
    >
      {group === "conflicts" && <Choice place={place} status={status} path={path} />}
      <GitFileDiff place={place} sides={{ path, staged: group === "staged" }} moves={MOVES[group]} />
    </FileRow>
  );
  return (
    <section aria-label={t.git.group[group]}>
      <div className="git-group">
        <h2 className="label">
          {t.git.group[group]} <span className="count">{t.format.number(count)}</span>
        </h2>
        {MOVES[group].map((type) => (
          <ActButton key={type} place={place} op={{ type }} label={t.git.all[type]} look="quiet" />
        ))}
      </div>
      <FileList label={t.git.group[group]} files={files} count={count}>
        {row}
      </FileList>
    </section>
  );
}

/** In a rebase, Git calls the user's own commit theirs. */
function Choice({ place, status, path }: Props & { path: string }): ReactNode {
  const t = useText();
  const [mine, other] = status.operation === "rebase" ? (["theirs", "ours"] as const) : (["ours", "theirs"] as const);
  return (
    <div className="buttons git-choice">
      <ActButton place={place} op={{ type: "resolve", path, side: mine }} label={t.git.keepMine} />
      <ActButton place={place} op={{ type: "resolve", path, side: other }} label={t.git.takeIncoming} />
      <p className="help">{t.git.orEdit}</p>
    </div>
  );
}

export function GitFileDiff({ place, sides, moves }: { place: Place; sides: Sides; moves: Move[] }): ReactNode {
  const t = useText();
  const { path } = sides;
  const query = useGitDiff(place, sides);
  const text = query.data?.patch;
  const patch = useMemo(() => (text === undefined ? undefined : readPatch(text, path)), [text, path]);
  if (path.endsWith("/")) return <p className="help">{t.git.nested}</p>;
  if (!patch || !query.data || query.error) return <Unanswered query={query} />;
  const { hunks, truncated } = query.data;
  const tools = (at: number): ReactNode =>
    hunks[at] !== undefined &&
    moves.map((type) => (
      <ActButton
        key={type}
        place={place}
        op={{ type, paths: [path], hunk: hunks[at] }}
        label={t.git.hunk[type]}
        look="quiet"
      />
    ));
  return <DiffView path={path} patch={patch} isCut={truncated} hunkTools={tools} />;
}
