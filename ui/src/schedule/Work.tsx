import { ListChecks, Terminal } from "lucide-react";
import type { ReactNode } from "react";
import type { ScheduleView } from "../api/generated";
import { Fact, Facts } from "../components/Facts";
import { LongText } from "../components/LongText";
import { useText } from "../i18n";
import { isOnForge } from "../pull/state";

/** What each of a schedule's items is made from. */
export function Work({ schedule: { item, attachments, workspace } }: { schedule: ScheduleView }): ReactNode {
  const t = useText();
  const { number } = t.format;
  const access = item.access ?? "workspace";
  const budget = t.schedule.budgetOf(number(item.limits?.requests ?? 0), number(item.limits?.tokens ?? 0));
  return (
    <section className="part" aria-label={t.schedule.work}>
      <h2>{t.schedule.work}</h2>
      <LongText text={item.goal} look="prose" />
      <Facts>
        <Fact name={t.create.criteria}>
          {item.criteria.length === 0 && t.schedule.goalIsCriterion}
          {item.criteria.map(({ text, check }, place) => (
            <p key={place} className="planned-criterion">
              {check ? <Terminal /> : <ListChecks />}
              <span className="prose" dir="auto">
                {text && `${text} `}
                {check && <code>{check}</code>}
              </span>
            </p>
          ))}
        </Fact>
        {attachments.length > 0 && (
          <Fact name={t.files.label}>
            <bdi>{t.format.list(attachments.map(({ name }) => name))}</bdi>
          </Fact>
        )}
        <Fact name={t.create.folder}>
          <bdi>{workspace}</bdi>
        </Fact>
        <Fact name={t.create.delivery}>
          {[t.target[item.target ?? "workspace_files"], item.customDelivery].filter(Boolean).join(" · ")}
        </Fact>
        <Fact name={t.create.access}>
          <span className={access === "full" ? "tone-warning" : undefined}>{t.create.accesses[access]}</span> ·{" "}
          {item.isolation || isOnForge(item.target) ? t.create.inWorktree : t.create.inFolder}
        </Fact>
        {item.isolation?.base && (
          <Fact name={isOnForge(item.target) ? t.pull.base : t.create.base}>
            <code>{item.isolation.base}</code>
          </Fact>
        )}
        {item.setup && (
          <Fact name={t.create.setup}>
            <code>{item.setup}</code>
          </Fact>
        )}
        <Fact name={t.schedule.budget}>{item.overnight ? `${budget} · ${t.create.overnight}` : budget}</Fact>
        <Fact name={t.create.unattended}>{item.unattended ? t.item.on : t.item.off}</Fact>
        {item.memory === false && <Fact name={t.item.memory}>{t.item.off}</Fact>}
      </Facts>
    </section>
  );
}
