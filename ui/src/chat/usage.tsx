import type { ReactNode } from "react";
import type { SessionView, Spend } from "../api/generated";
import { Fold } from "../components/Fold";
import { Markdown } from "../components/Markdown";
import { Panel } from "../components/pickers";
import { SpendTable } from "../components/SpendTable";
import { useText, type Text } from "../i18n";

/** In a few words. */
export function spendOf(t: Text, ...all: Spend[]): string {
  const tokens = all.flatMap(({ reported, unknown }) => [...Object.values(reported), unknown]);
  const costs = all.flatMap(({ cost }) => cost ?? []);
  const sum = (parts: number[]): number => parts.reduce((total, part) => total + part, 0);
  const said = t.action.allTokens(t.format.compact(sum(tokens)));
  return costs.length > 0 ? `${said} · ${t.format.dollars(sum(costs))}` : said;
}

export function SessionUsage({ session: { replies, recaps, recap } }: { session: SessionView }): ReactNode {
  const t = useText();
  if (replies.requests === 0) return null;
  const columns: [string, Spend][] = [[t.chat.replies, replies]];
  if (recaps.requests > 0) columns.push([t.chat.recaps, recaps]);
  return (
    <Panel label={t.item.tab.usage} value={spendOf(t, replies, recaps)} placement="top end">
      <SpendTable columns={columns} />
      {recap && (
        <Fold summary={t.chat.recap(t.format.number(recap.upTo))}>
          <div className="stack">
            <p className="help">{t.chat.recapHelp}</p>
            <Markdown text={recap.text} />
          </div>
        </Fold>
      )}
    </Panel>
  );
}
