import type { ReactNode } from "react";
import { ActionLink } from "../action/ActionRow";
import type { ItemView } from "../api/generated";
import { Fold } from "../components/Fold";
import { Markdown } from "../components/Markdown";
import { useText } from "../i18n";
import { FileLink, ItemLinks } from "../workbench/files/links";
import { MessageTools } from "./MessageTools";

export function DeliveredResponse({ item }: { item: ItemView }): ReactNode {
  const t = useText();
  const { response, delivery } = item;
  if (response === null) return null;
  const sources = item.actions.flatMap((action) =>
    action.runs
      .filter((run) => run.status === "completed" && run.response === response)
      .map((run) => ({ action, run })),
  );
  return (
    <div className="message delivered">
      <div className="message-head">
        <strong>{delivery.state === "delivered" ? t.item.response : t.item.pendingResponse}</strong>
        <MessageTools item={item} text={response} />
      </div>
      <Markdown text={response} />
      <Fold summary={t.item.source}>
        {sources.length === 0 && <p className="soft">{t.item.noSource}</p>}
        {sources.map(({ action, run }) => (
          <div key={`${action.number}/${run.number}`} className="record">
            <div className="meta">
              <ActionLink item={item.id} number={action.number} objective={action.objective} />
              <span>{t.common.run(run.number)}</span>
            </div>
            <ItemLinks item={item} action={action}>
              {run.summary && <Markdown text={run.summary} />}
              {run.files.map(({ path }) => (
                <FileLink key={path} path={path} />
              ))}
            </ItemLinks>
          </div>
        ))}
      </Fold>
    </div>
  );
}
