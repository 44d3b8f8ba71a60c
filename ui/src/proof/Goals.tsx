import { ClipboardCheck, Copy, FileJson, FileText, Plus, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { SourceLink } from "../action/ActionRow";
import { useVerify } from "../api/chores";
import type { ItemView } from "../api/generated";
import { Button } from "../components/Button";
import { Fact, Facts } from "../components/Facts";
import { explainChore } from "../components/feedback";
import { Fold } from "../components/Fold";
import { CommandMenu } from "../components/pickers";
import { announce, complain, dismissToast, warn } from "../components/toast";
import { useText } from "../i18n";
import { DeliveryGaps } from "../item/blockers";
import { deliveryOf } from "../item/delivery";
import { isDropped } from "../pull/state";
import { Assumptions } from "./Assumptions";
import { CheckForm } from "./CheckForm";
import { Criterion } from "./Criterion";
import { beginCheck, commandOf, takesChecks, useEditedCheck } from "./editing";
import { copyReceipt, saveReceipt } from "./receipt";

export function Goals({ item }: { item: ItemView }): ReactNode {
  const t = useText();
  const edited = useEditedCheck(item);
  return (
    <>
      <div className="toolbar">
        <p className="soft">{t.board.verified(item.verified, item.criteriaCount)}</p>
        <div className="buttons">
          {takesChecks(item) && (
            <Button look="quiet" icon={Plus} onPress={() => beginCheck(item.id, "new")}>
              {t.create.addCheck}
            </Button>
          )}
          <CommandMenu
            isNamed
            label={t.proof.receipt}
            icon={ClipboardCheck}
            commands={[
              { name: t.proof.copyReceipt, icon: Copy, run: () => copyReceipt(item.id) },
              { name: t.proof.saveMarkdown, icon: FileText, run: () => saveReceipt(item.id, "md") },
              { name: t.proof.saveJson, icon: FileJson, run: () => saveReceipt(item.id, "json") },
            ]}
          />
          {!isDropped(item) && item.criteria.some((criterion) => commandOf(criterion) !== null) && (
            <RunAgain item={item} />
          )}
        </div>
      </div>
      {isDropped(item) && <p className="help">{t.pull.dropped}</p>}
      {edited === "new" && <CheckForm item={item} />}
      <ol className="criteria" aria-label={t.item.criteria}>
        {item.criteria.map((criterion, place) => (
          <Criterion key={place} item={item} number={place + 1} criterion={criterion} isEdited={edited === place + 1} />
        ))}
      </ol>
      <Assumptions item={item.id} assumptions={item.assumptions} />
      <Facts>
        <Fact name={t.create.delivery}>
          {deliveryOf(t, item)}
          <DeliveryGaps item={item} />
          <DeliverySources item={item} />
        </Fact>
        {item.checkpoint && (
          <Fact name={t.proof.checkpoint}>
            <code title={item.checkpoint}>{item.checkpoint.slice(0, 12)}</code>
          </Fact>
        )}
      </Facts>
    </>
  );
}

function DeliverySources({ item }: { item: ItemView }): ReactNode {
  const t = useText();
  const { sources } = item.delivery;
  if (sources.length === 0) return null;
  return (
    <Fold summary={t.item.deliveredBy}>
      {sources.map((source) => (
        <div key={`${source.action}/${source.run}`} className="meta">
          <SourceLink item={item} source={source} />
          <span>{t.common.run(source.run)}</span>
        </div>
      ))}
    </Fold>
  );
}

function RunAgain({ item }: { item: ItemView }): ReactNode {
  const t = useText();
  const { run, isPending, isDisabled } = useVerify(item.id, {
    onDone: ({ verified, criteriaCount }) =>
      (verified === criteriaCount ? announce : warn)(t.proof.ran(verified, criteriaCount)),
    onError: (failure) => complain(explainChore(t, failure)),
  });
  const hasRun = item.criteria.some(({ evidence, baseline }) => evidence ?? baseline);
  const press = (): void => {
    dismissToast();
    run();
  };
  return (
    <Button icon={RotateCw} isPending={isPending} isDisabled={isDisabled} onPress={press}>
      {isPending ? t.proof.running : hasRun ? t.proof.runAgain : t.proof.run}
    </Button>
  );
}
