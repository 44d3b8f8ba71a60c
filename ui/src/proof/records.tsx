import type { ReactNode } from "react";
import type { Check, CheckEnding, Ground, Judgement } from "../api/generated";
import { Fold } from "../components/Fold";
import { LongText } from "../components/LongText";
import { useText, type Text } from "../i18n";
import { FileLink } from "../workbench/files/links";

export function GroundRecord({ ground, ...props }: { ground: Ground } & Omit<Props, "check">): ReactNode {
  if (ground.type === "judgement") return <JudgementRecord judgement={ground} />;
  return <CheckRecord check={ground} {...props} />;
}

function endingOf(t: Text, ending: CheckEnding): string {
  switch (ending.type) {
    case "exited":
      return t.proof.exited(ending.code);
    case "signalled":
      return t.proof.signalled(ending.signal);
    case "timed_out":
      return t.proof.timedOut;
    case "not_started":
      return t.proof.notStarted;
  }
}

interface Props {
  check: Check;
  /** Stands in for the command, where that is shown already. */
  when?: string;
  startsOpen?: boolean;
}

/** The command is never cut short, since the user may adopt it. */
export function CheckRecord({ check, when, startsOpen }: Props): ReactNode {
  const t = useText();
  const { command, output, ending, millis, scene } = check;
  const lastLine = output.trimEnd().split("\n").at(-1)?.slice(0, 200);
  const summary = (
    <>
      {when ? <span>{when}</span> : <code className="command">{command}</code>}{" "}
      <samp className="last-line clip">{lastLine}</samp>{" "}
      <span className="end">
        {endingOf(t, ending)} · {t.format.duration(millis)}
      </span>
    </>
  );
  return (
    <Fold summary={summary} startsOpen={startsOpen}>
      <LongText text={`$ ${command}\n${output || t.proof.noOutput}`} />
      {scene.checkpoint && <p className="help ran-on">{t.proof.ranOn(scene.checkpoint.slice(0, 12))}</p>}
    </Fold>
  );
}

function JudgementRecord({ judgement: { note, files, changed } }: { judgement: Judgement }): ReactNode {
  const t = useText();
  return (
    <div className="soft">
      {note && <LongText text={note} look="prose" />}
      {files.map(({ path }) => (
        <p key={path}>
          <FileLink path={path} /> {changed.includes(path) && <span className="tone-warning">{t.proof.changed}</span>}
        </p>
      ))}
    </div>
  );
}
