import { useState, type ReactNode } from "react";
import { useChange } from "../api/change";
import type { ItemView } from "../api/generated";
import { useItem } from "../api/queries";
import { Button } from "../components/Button";
import { Fact, Facts } from "../components/Facts";
import { explain, Note, Unanswered } from "../components/feedback";
import { Sheet } from "../components/Sheet";
import { useText } from "../i18n";
import { Commit } from "./parts";
import { RouteNote } from "./RouteNote";
import { objectionTo, type ForgeTarget } from "./state";

export function ApproveDialog({ item, onClose }: { item: string; onClose: () => void }): ReactNode {
  const t = useText();
  const query = useItem(item);
  const { send, isDisabled, error } = useChange();
  // A commit that is pushed while this is open must not slip under the button.
  const [seen, setSeen] = useState<ItemView>();
  if (!seen && query.data && !query.isFetching) setSeen(query.data);
  const pull = seen?.delivery.pull;
  const objection = objectionTo(t, pull);
  const approve = async (): Promise<void> => {
    if (seen && pull?.commit && (await send(seen, { type: "approve", commit: pull.commit }))) onClose();
  };
  return (
    <Sheet title={t.pull.approveTitle} size="small" role="alertdialog" onClose={onClose}>
      <div className="sheet-body">
        <Unanswered query={query} />
        {pull?.commit && (
          <>
            <p>{t.pull.approveHelp(pull.route.base)}</p>
            {objection && <Note tone="warning">{objection}</Note>}
            <Facts>
              {pull.report && (
                <Fact name={t.pull.name}>
                  {pull.route.project} #{pull.report.number}
                </Fact>
              )}
              <Fact name={t.pull.proven}>
                <Commit id={pull.commit} />
              </Fact>
            </Facts>
            <p className="help">{t.pull.approveOnly}</p>
          </>
        )}
        {error && <Note tone="bad">{explain(t, error)}</Note>}
      </div>
      <div className="sheet-foot">
        <Button autoFocus onPress={onClose}>
          {t.pull.notNow}
        </Button>
        <Button look="primary" isDisabled={isDisabled || !pull?.commit} onPress={() => void approve()}>
          {t.pull.approveTitle}
        </Button>
      </div>
    </Sheet>
  );
}

/** For an item that was made with another target. */
export function DeliverDialog({
  item,
  target,
  onClose,
}: {
  item: ItemView;
  target: ForgeTarget;
  onClose: () => void;
}): ReactNode {
  const t = useText();
  const { send, isDisabled, error } = useChange();
  const deliver = async (): Promise<void> => {
    if (await send(item, { type: "deliver", target })) onClose();
  };
  return (
    <Sheet title={t.target[target]} size="small" onClose={onClose}>
      <div className="sheet-body">
        <p>{t.create.deliveryHelp[target]}</p>
        <RouteNote isLater path={item.workspace} base={item.isolation?.base ?? ""} />
        {error && <Note tone="bad">{explain(t, error)}</Note>}
      </div>
      <div className="sheet-foot">
        <Button autoFocus onPress={onClose}>
          {t.common.cancel}
        </Button>
        <Button look="primary" isDisabled={isDisabled} onPress={() => void deliver()}>
          {t.target[target]}
        </Button>
      </div>
    </Sheet>
  );
}
