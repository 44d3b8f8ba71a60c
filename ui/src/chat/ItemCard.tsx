import { CircleMinus } from "lucide-react";
import type { ReactNode } from "react";
import { useItem } from "../api/queries";
import { Button } from "../components/Button";
import { Excerpt } from "../components/Markdown";
import { StatusIcon } from "../components/StatusIcon";
import { useText } from "../i18n";
import { FlagCount } from "../proof/FlagCount";
import { wordsOf } from "../item/need";
import { goToItem, href } from "../shell/route";

/** An item as it is now. `title` is the one that it had when it was created. */
export function ItemCard({ id, title }: { id: string; title: string }): ReactNode {
  const t = useText();
  const { data, error } = useItem(id);
  const isGone = error?.code === "not_found";
  const item = isGone ? undefined : data;
  const words = item?.need && item.status !== "draft" ? wordsOf(t, item.need) : undefined;
  const doing = item?.underway.findLast(({ status }) => status === "running")?.objective;
  const line = item?.proposal ? t.chat.unconfirmed : (words?.detail ?? doing);
  return (
    <div className="card" role="group" aria-label={t.chat.item}>
      <div className="card-title">
        {item ? <StatusIcon status={item.status} isNamed /> : <CircleMinus className="status-icon tone-faint" />}
        {isGone ? (
          <bdi className="clamp soft">{title}</bdi>
        ) : (
          <a className="clamp" href={href({ page: "item", id })} dir="auto">
            {item?.title ?? title}
          </a>
        )}
      </div>
      {words && <p className="card-need">{words.headline}</p>}
      {line && (
        <p className="clamp soft" dir="auto">
          <Excerpt text={line} />
        </p>
      )}
      <div className="meta wrap">
        {item ? (
          <>
            <span>{t.status[item.status]}</span>
            <span>{t.board.verified(item.verified, item.criteriaCount)}</span>
            <FlagCount item={item} />
          </>
        ) : (
          <span className="clip">{isGone ? t.chat.itemGone : (error?.message ?? t.common.loading)}</span>
        )}
      </div>
      {item?.proposal && (
        <div className="buttons">
          <Button look="primary" onPress={() => goToItem(id)}>
            {t.chat.confirm}
          </Button>
        </div>
      )}
    </div>
  );
}
