import { Flag } from "lucide-react";
import type { ReactNode } from "react";
import type { Basis, Finished } from "../api/generated";
import { Ago } from "../components/Ago";
import { Excerpt } from "../components/Markdown";
import { StatusIcon } from "../components/StatusIcon";
import { useText } from "../i18n";
import { awaitsApply } from "../item/delivery";
import { Assumptions } from "../proof/Assumptions";
import { PullLine } from "../pull/parts";
import { href } from "../shell/route";
import { UnreadMark } from "./Unread";

const BASES: Basis[] = ["proven", "checked", "attested"];

export function FinishedRow({ finished }: { finished: Finished }): ReactNode {
  const t = useText();
  const { item, at, account, proof, flags, assumptions, change, usage } = finished;
  const { number, compact, dollars } = t.format;
  const { id, verified, criteriaCount } = item;
  const bases = BASES.map((basis) => ({ basis, count: proof.filter((one) => one === basis).length }));
  const spent = [t.action.requests(usage.requests.used), t.action.allTokens(compact(usage.tokens.used))];
  return (
    <li>
      <StatusIcon status={item.status} />
      <div className="entry">
        <div className="entry-title">
          <a className="clamp" href={href({ page: "item", id, tab: "goals" })} dir="auto">
            {item.title}
          </a>
          {item.unread && <UnreadMark />}
          <Ago at={at} />
        </div>
        {account && (
          <p className="soft clamp" dir="auto">
            <Excerpt text={account} />
          </p>
        )}
        <div className="meta wrap">
          <span className={verified < criteriaCount ? "tone-warning" : undefined}>
            {t.board.verified(verified, criteriaCount)}
          </span>
          {bases.map(
            ({ basis, count }) =>
              count > 0 && (
                <span key={basis} className="tag" title={t.proof.basisHelp[basis]}>
                  {t.proof.basis[basis]}
                  {proof.length > 1 && ` ${number(count)}`}
                </span>
              ),
          )}
          {change?.files === 0 && <span>{t.away.noChange}</span>}
          {change && change.files > 0 && (
            <a className="line-counts" href={href({ page: "item", id, tab: "changes" })}>
              {t.changes.files(change.files)} <span className="tone-good">+{number(change.added)}</span>{" "}
              <span className="tone-bad">−{number(change.removed)}</span>
            </a>
          )}
          <span>{[...spent, ...(usage.cost === null ? [] : [dollars(usage.cost)])].join(" · ")}</span>
        </div>
        <PullLine item={item} />
        {awaitsApply(item) && <p className="card-need">{t.changes.unapplied}</p>}
        {item.undone && <p className="soft">{t.changes.place.undone}</p>}
        {item.nothingToDo && <p className="soft">{t.item.nothingToDo}</p>}
        {flags.length > 0 && !item.nothingToDo && (
          <ul className="flags">
            {flags.map((flag) => (
              <li key={flag}>
                <Flag />
                <strong>{t.proof.flag[flag]}</strong>
              </li>
            ))}
          </ul>
        )}
        <Assumptions item={id} assumptions={assumptions} />
      </div>
    </li>
  );
}
