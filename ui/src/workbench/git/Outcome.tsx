import { X } from "lucide-react";
import type { ReactNode } from "react";
import { ask } from "../../api/client";
import type { GitOp, GitOutcome, GitStatus, Place } from "../../api/generated";
import { Button, IconButton } from "../../components/Button";
import { Note, Working } from "../../components/feedback";
import { Fold } from "../../components/Fold";
import { LongText } from "../../components/LongText";
import { complain } from "../../components/toast";
import { useText, type Text } from "../../i18n";
import { ActButton } from "./ActButton";
import { dismiss, useActing } from "./acting";
import { useBranches } from "./queries";

/** Those that may take long, and whose output is worth reading. */
const SPOKEN = ["commit", "switch", "fetch", "pull", "push", "continue", "abort"] as const;
const spokenOf = (op: GitOp): (typeof SPOKEN)[number] | undefined => SPOKEN.find((type) => type === op.type);

interface Props {
  place: Place;
  status?: GitStatus;
}

/** What is under way, or what came of the latest change, with the ways on from there. */
export function Outcome({ place, status }: Props): ReactNode {
  const t = useText();
  const { latest, pending, isDisabled } = useActing(place);
  const spoken = latest && spokenOf(latest.op);
  if (pending ? spoken : status?.busy) {
    const stop = (): void => void ask("gitOutcome", { type: "git", place, op: { type: "stop" } }).catch(complain);
    return (
      <div className="note git-working late" role="status">
        <Working>{pending && spoken ? t.git.working[spoken] : t.git.busy}</Working>
        <Button isDisabled={isDisabled} onPress={stop}>
          {t.git.stop}
        </Button>
      </div>
    );
  }
  if (!latest || pending) return null;
  const { op, outcome, failure } = latest;
  const close = <IconButton label={t.common.close} icon={X} onPress={() => dismiss(place)} />;
  if (!outcome) {
    const isStaleHunk = failure?.code === "stale" && op.type !== "trust";
    const words = isStaleHunk ? t.git.stale : failure?.code === "disconnected" ? t.git.cutOff : failure?.message;
    return (
      failure?.code !== "untrusted" && (
        <Note tone="bad" aside={close}>
          {words}
          {op.type === "push" && failure?.code === "invalid" && <Remotes place={place} />}
        </Note>
      )
    );
  }
  const { succeeded, output, discard, left, conflicts } = outcome;
  const isInConflict = !succeeded && (status?.conflicts.count ?? 0) > 0;
  const words = [
    headline(t, op, outcome, isInConflict),
    left.count > 0 && t.git.left(t.git.some(left)),
    conflicts.count > 0 && t.git.bothVersions(t.git.some(conflicts)),
  ].filter(Boolean);
  if (words.length === 0) return null;
  const tone = isInConflict || left.count + conflicts.count > 0 ? "warning" : succeeded ? "good" : "bad";
  const undo = discard !== null && op.type === "discard" && (
    <ActButton place={place} op={{ type: "restore", discard }} label={t.git.undo} />
  );
  return (
    <Note
      tone={tone}
      aside={
        <div className="buttons">
          {undo}
          {close}
        </div>
      }
    >
      <p>{words.join(" ")}</p>
      {output !== "" && (
        <Fold summary={t.git.output} startsOpen={!succeeded && !isInConflict}>
          <LongText text={output} />
        </Fold>
      )}
      {!succeeded && !isInConflict && <Ways place={place} status={status} op={op} outcome={outcome} />}
    </Note>
  );
}

function headline(t: Text, op: GitOp, { succeeded, discard }: GitOutcome, isInConflict: boolean): string | false {
  const spoken = spokenOf(op);
  if (spoken) return isInConflict ? t.git.metConflicts : (succeeded ? t.git.done : t.git.failed)[spoken];
  return op.type === "restore" ? t.git.restored : op.type === "discard" && discard !== null && t.git.discarded;
}

function Ways({ place, status, op, outcome }: Props & { op: GitOp; outcome: GitOutcome }): ReactNode {
  const t = useText();
  const { ahead = 0, behind = 0 } = status?.upstream ?? {};
  const hasDiverged = op.type === "pull" && op.rebase === undefined && ahead > 0 && behind > 0;
  const isBehind = op.type === "push" && outcome.output.includes("[rejected]");
  return (
    <>
      {hasDiverged && <p>{t.git.diverged}</p>}
      {outcome.confined && <p>{t.git.confined}</p>}
      {(hasDiverged || isBehind || outcome.confined) && (
        <div className="buttons">
          {hasDiverged && <ActButton place={place} op={{ ...op, rebase: false }} label={t.git.merge} />}
          {hasDiverged && <ActButton place={place} op={{ ...op, rebase: true }} label={t.git.rebase} />}
          {isBehind && <ActButton place={place} op={{ type: "pull" }} label={t.git.pullFirst} />}
          {outcome.confined && (
            <ActButton place={place} op={{ ...op, unconfined: true } as GitOp} label={t.git.unconfined} />
          )}
        </div>
      )}
    </>
  );
}

function Remotes({ place }: Props): ReactNode {
  const t = useText();
  return (
    <div className="buttons">
      {useBranches(place).data?.remotes.map((remote) => (
        <ActButton key={remote} place={place} op={{ type: "push", remote }} label={t.git.pushTo(remote)} />
      ))}
    </div>
  );
}

/** A merge or a rebase that waits for the user. */
export function Unfinished({ place, status: { operation, conflicts } }: Required<Props>): ReactNode {
  const t = useText();
  return (
    operation && (
      <Note
        tone="warning"
        aside={
          <div className="buttons">
            <ActButton place={place} op={{ type: "abort" }} label={t.git.abort} />
            <ActButton
              place={place}
              op={{ type: "continue" }}
              label={t.git.continue}
              look="primary"
              isBarred={conflicts.count > 0}
            />
          </div>
        }
      >
        {t.git.unfinished(t.git.operation[operation], conflicts.count)}
      </Note>
    )
  );
}
