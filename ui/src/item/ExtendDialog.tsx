import { useState, type FormEvent, type ReactNode } from "react";
import { useChange } from "../api/change";
import type { ItemView } from "../api/generated";
import { useItem } from "../api/queries";
import { Button } from "../components/Button";
import { createDrafts } from "../components/drafts";
import { Fact, Facts } from "../components/Facts";
import { explain, Note, Unanswered } from "../components/feedback";
import { LimitFields, LIMITS, readLimits, type TypedLimits } from "../components/limits";
import { Sheet } from "../components/Sheet";
import { announce } from "../components/toast";
import { useText } from "../i18n";
import { closeOverlay } from "../shell/overlay";

const drafts = createDrafts<TypedLimits>({}, "additions");

export function ExtendDialog({ id }: { id: string }): ReactNode {
  const t = useText();
  const query = useItem(id);
  const typed = drafts.use(id);
  const { send, isDisabled, error, forgetError } = useChange();
  // The confirmation is of the item as it was reviewed. If that has moved on, the Agent refuses.
  const [reviewed, setReviewed] = useState<ItemView | null>(null);
  const [problem, setProblem] = useState<string | null>(null);
  const { limits: additions, problem: unreadable } = readLimits(t, typed);
  const { number } = t.format;
  const item = query.data;

  const review = (event: FormEvent): void => {
    event.preventDefault();
    const found = unreadable ?? (Object.keys(additions).length === 0 ? t.usage.nothing : null);
    forgetError();
    setProblem(found);
    if (!found && item) setReviewed(item);
  };
  const confirm = async (seen: ItemView): Promise<void> => {
    if (!(await send(seen, { type: "extend", additions }))) return setReviewed(null);
    drafts.discard(id);
    closeOverlay();
    announce(t.usage.extended);
  };
  const message = problem ?? (error && explain(t, error));
  return (
    <Sheet title={t.way.extend} size="small" onClose={closeOverlay}>
      {reviewed ? (
        <>
          <div className="sheet-body">
            <Facts>
              {LIMITS.map((name) => {
                const [now, more] = [reviewed.budget.limits[name], additions[name]];
                return (
                  more && (
                    <Fact key={name} name={t.limits[name]}>
                      {number(now)} + {number(more)} = <strong>{number(now + more)}</strong>
                    </Fact>
                  )
                );
              })}
            </Facts>
            <p className="soft">{t.usage.confirmHelp}</p>
          </div>
          <div className="sheet-foot">
            <Button autoFocus onPress={() => setReviewed(null)}>
              {t.common.back}
            </Button>
            <Button look="primary" isDisabled={isDisabled} onPress={() => void confirm(reviewed)}>
              {t.usage.confirm}
            </Button>
          </div>
        </>
      ) : (
        <form onSubmit={review}>
          <div className="sheet-body">
            <p className="soft">{t.usage.extendHelp}</p>
            <Unanswered query={query} />
            {item && (
              <LimitFields
                typed={typed}
                hint={(name) => t.usage.now(number(item.budget.limits[name]))}
                onChange={(next) => drafts.edit(id, next)}
              />
            )}
            {message && <Note tone="bad">{message}</Note>}
          </div>
          <div className="sheet-foot">
            <Button onPress={closeOverlay}>{t.common.cancel}</Button>
            <Button look="primary" type="submit" isDisabled={isDisabled || !query.isSuccess}>
              {t.usage.review}
            </Button>
          </div>
        </form>
      )}
    </Sheet>
  );
}
