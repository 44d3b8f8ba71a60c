import { ArrowLeft, FolderCode, X } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import type { ItemView } from "../api/generated";
import { IconButton } from "../components/Button";
import { catchFocus } from "../components/focus";
import { StatusIcon } from "../components/StatusIcon";
import { useText } from "../i18n";
import { goToItem } from "../shell/route";
import { ItemLinks } from "../workbench/files/links";
import { openWorkbench } from "../workbench/route";
import { ActionDetail } from "./ActionDetail";
import { ActionRow } from "./ActionRow";

interface Props {
  item: ItemView;
  /** `null` for the list of all Actions. */
  number: number | null;
  width: number | string;
}

export function ActionsPane({ item, number, width }: Props): ReactNode {
  const t = useText();
  const action = item.actions.find((one) => one.number === number);
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => catchFocus(heading.current), [number]);
  return (
    <section className="pane" aria-label={t.action.pane} style={{ width }}>
      <div className="bar">
        {number !== null && (
          <IconButton label={t.action.all} icon={ArrowLeft} onPress={() => goToItem(item.id, { pane: "open" })} />
        )}
        <h2 ref={heading} tabIndex={-1}>
          {number === null ? (
            <>
              {t.action.pane} <span className="count">{item.actions.length}</span>
            </>
          ) : (
            t.common.action(number)
          )}
        </h2>
        {action && (
          <span className="item-status">
            <StatusIcon status={action.status} isNamed />
            {t.status[action.status]}
          </span>
        )}
        <div className="pane-buttons">
          {action?.worktree?.removed === false && (
            <IconButton
              label={t.workbench.openWorktree}
              icon={FolderCode}
              onPress={() => openWorkbench({ type: "item", item: item.id, action: action.number })}
            />
          )}
          <IconButton label={t.action.hide} icon={X} onPress={() => goToItem(item.id, { pane: "closed" })} />
        </div>
      </div>
      {action && (
        <ItemLinks item={item} action={action}>
          <ActionDetail key={action.number} item={item} action={action} />
        </ItemLinks>
      )}
      {!action && (number !== null || item.actions.length === 0) && (
        <p className="empty">{number === null ? t.action.empty : t.action.missing}</p>
      )}
      {number === null && (
        <ul className="action-rows">
          {item.actions.toReversed().map((one) => (
            <ActionRow key={one.number} item={item.id} action={one} />
          ))}
        </ul>
      )}
    </section>
  );
}
