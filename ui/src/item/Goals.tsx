import type { ReactNode } from "react";
import { ActionLink } from "../action/ActionRow";
import type { Check, CheckEnding, CriterionView, ItemView, Judgement } from "../api/generated";
import { Ago } from "../components/Ago";
import { Fact, Facts } from "../components/Facts";
import { Fold } from "../components/Fold";
import { LongText } from "../components/LongText";
import { StatusIcon } from "../components/StatusIcon";
import { useText, type Text } from "../i18n";

export function Goals({ item }: { item: ItemView }): ReactNode {
  const t = useText();
  return (
    <>
      <ol className="criteria" aria-label={t.item.criteria}>
        {item.criteria.map((criterion, place) => (
          <Criterion key={place} item={item} criterion={criterion} />
        ))}
      </ol>
      <Facts>
        <Fact name={t.create.delivery}>
          {t.target[item.delivery.target]} · {t.item.deliveryState[item.delivery.state]}
        </Fact>
      </Facts>
    </>
  );
}

function Criterion({ item, criterion }: { item: ItemView; criterion: CriterionView }): ReactNode {
  const t = useText();
  const { text, state, basis, flags, check, baseline, evidence } = criterion;
  const source = item.actions.find(({ number }) => number === evidence?.source?.action);
  return (
    <li>
      <StatusIcon status={state} isNamed />
      <div>
        <Wording text={text} check={check} />
        <div className="meta">
          <span className={state === "failed" ? "tone-bad" : undefined}>{t.status[state]}</span>
          {basis && (
            <span className="tag" title={t.proof.basisHelp[basis]}>
              {t.proof.basis[basis]}
            </span>
          )}
          {flags.map((flag) => (
            <span key={flag} className="tag tone-warning">
              {t.proof.flag[flag]}
            </span>
          ))}
          {evidence && <Ago at={evidence.at} />}
          {evidence &&
            (evidence.source ? (
              <ActionLink item={item.id} number={evidence.source.action} objective={source?.objective} />
            ) : (
              <span>{t.proof.byAgent}</span>
            ))}
        </div>
        {evidence?.ground.type === "check" && <CheckRecord check={evidence.ground} startsOpen={state === "failed"} />}
        {evidence?.ground.type === "judgement" && <JudgementRecord judgement={evidence.ground} />}
        {baseline && <CheckRecord check={baseline} when={t.proof.baseline} />}
        {check && !evidence && !baseline && <code className="soft">{check}</code>}
      </div>
    </li>
  );
}

/** The Agent names a check by its command, in backticks. */
function Wording({ text, check }: Pick<CriterionView, "text" | "check">): ReactNode {
  const quoted = `\`${check}\``;
  if (check === null || !text.startsWith(quoted)) return <LongText text={text} look="prose" />;
  return (
    <p className="prose">
      <code>{check}</code>
      {text.slice(quoted.length)}
    </p>
  );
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

function CheckRecord({ check, when, startsOpen }: { check: Check; when?: string; startsOpen?: boolean }): ReactNode {
  const t = useText();
  const summary = (
    <>
      {when && <span>{when}</span>}
      <code className="clip">{check.command}</code>
      <span className="end">
        {endingOf(t, check.ending)} · {t.format.duration(check.millis)}
      </span>
    </>
  );
  return (
    <Fold summary={summary} startsOpen={startsOpen}>
      <LongText text={`$ ${check.command}\n${check.output || t.proof.noOutput}`} />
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
          <code>{path}</code> {changed.includes(path) && <span className="tone-warning">{t.proof.changed}</span>}
        </p>
      ))}
    </div>
  );
}
