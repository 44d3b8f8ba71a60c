import type { ReactNode } from "react";
import { Button as AriaButton } from "react-aria-components";
import { useDoing } from "../api/doings";
import type { ActionView, ItemView, Source } from "../api/generated";
import { Ago } from "../components/Ago";
import { Button } from "../components/Button";
import { StatusIcon } from "../components/StatusIcon";
import { WithCode } from "../components/WithCode";
import { useText } from "../i18n";
import { goToItem } from "../shell/route";

export function ActionLink({
  item,
  number,
  objective,
}: {
  item: string;
  number: number;
  objective?: string;
}): ReactNode {
  const t = useText();
  return (
    <Button look="link" onPress={() => goToItem(item, { pane: number })}>
      {t.common.action(number)}
      {objective && (
        <bdi className="clip aim">
          <WithCode text={objective} />
        </bdi>
      )}
    </Button>
  );
}

/** The Action behind a piece of evidence. One that the item does not hold is not guessed at. */
export function SourceLink({ item, source }: { item: ItemView; source: Source }): ReactNode {
  const t = useText();
  const action = item.actions.find(({ number }) => number === source.action);
  if (action) return <ActionLink item={item.id} number={action.number} objective={action.objective} />;
  return <span title={`${t.common.action(source.action)} · ${t.common.run(source.run)}`}>{t.action.unavailable}</span>;
}

export function ActionRow({ item, action }: { item: string; action: ActionView }): ReactNode {
  const t = useText();
  const vp = action.runs.at(-1)?.assignment.vp;
  const doing = useDoing(item, action.number);
  return (
    <li>
      <AriaButton className="action-row" onPress={() => goToItem(item, { pane: action.number })}>
        <StatusIcon status={action.status} isNamed />
        <span className="clamp" dir="auto">
          <WithCode text={action.objective} />
        </span>
        <span className="meta wrap">
          <span>{t.common.action(action.number)}</span>
          <span>{t.status[action.status]}</span>
          <span className="clip">{vp ?? t.action.type[action.type]}</span>
          {action.workspace === "isolated-write" && <span>{t.action.inWorktree}</span>}
          {action.changed.count > 0 && <span>{t.changes.files(action.changed.count)}</span>}
          <Ago at={action.createdAt} />
        </span>
        {action.status === "running" && doing && <code className="clip faint">{doing}</code>}
      </AriaButton>
    </li>
  );
}
