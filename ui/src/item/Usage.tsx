import type { ReactNode } from "react";
import { ActionLink } from "../action/ActionRow";
import { useTotals } from "../api/charges";
import type { ItemView } from "../api/generated";
import { Fact, Facts } from "../components/Facts";
import { Note } from "../components/feedback";
import { Fold } from "../components/Fold";
import { Meter } from "../components/Meter";
import { SpendTable } from "../components/SpendTable";
import { useText } from "../i18n";
import { Plot } from "./Plot";
import { Ways } from "./Ways";

export function Usage({ item }: { item: ItemView }): ReactNode {
  const t = useText();
  const { budget } = item;
  const { data: totals = [], error } = useTotals(item.id);
  const resume = item.need?.ways.filter(({ type }) => type === "resume") ?? [];
  return (
    <>
      {budget.stopReason && <p className="tone-warning">{t.usage.stoppedBy[budget.stopReason]}</p>}
      <div className="meters">
        {(["requests", "tokens"] as const).map((name) => (
          <div key={name}>
            <Meter
              label={t.limits[name]}
              {...budget[name]}
              tone={budget.stopReason === name ? "warning" : "accent"}
              text={t.usage.of(t.format.number(budget[name].used), t.format.number(budget[name].limit))}
            />
            <Plot totals={totals} of={name} since={item.createdAt} />
          </div>
        ))}
      </div>
      {error && <Note tone="bad">{error.message}</Note>}
      {budget.cost !== null && (
        <Facts>
          <Fact name={t.usage.cost}>{t.format.dollars(budget.cost)}</Fact>
        </Facts>
      )}
      {item.lane !== "closed" && <Ways item={item} ways={[{ type: "extend" }, ...resume]} />}
      <Fold summary={t.usage.breakdown}>
        <Breakdown item={item} />
      </Fold>
    </>
  );
}

function Breakdown({ item: { id, budget, actions } }: { item: ItemView }): ReactNode {
  const t = useText();
  const { number, percent } = t.format;
  return (
    <div className="stack">
      <SpendTable
        columns={[
          [t.speaker.coordinator, budget.coordinator],
          [t.usage.actions, budget.actions],
        ]}
      />
      <p className="help">{t.usage.note(percent(budget.cacheReadWeight), number(budget.reserved))}</p>
      <Facts>
        <Fact name={t.limits.runRequests}>{number(budget.limits.runRequests)}</Fact>
        <Fact name={t.limits.failures}>{t.usage.of(number(budget.failures.used), number(budget.failures.limit))}</Fact>
        <Fact name={t.limits.attempts}>
          {number(budget.limits.attempts)}
          {actions
            .filter(({ attempts }) => attempts.used > 0)
            .map((action) => (
              <p key={action.number}>
                <ActionLink item={id} number={action.number} />{" "}
                {t.usage.of(number(action.attempts.used), number(action.attempts.limit))}
              </p>
            ))}
        </Fact>
        <Fact name={t.create.overnight}>{budget.overnight ? t.item.on : t.item.off}</Fact>
      </Facts>
    </div>
  );
}
