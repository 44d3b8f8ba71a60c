import { Users } from "lucide-react";
import { useDeferredValue, useMemo, useState, type ReactNode } from "react";
import { entriesOf, hasFailed, isInTool, lastReplyOf, type Entry } from "../action/entries";
import { SubAgents } from "../action/SubAgents";
import { StepRow } from "../action/Transcript";
import type { Reply } from "../api/generated";
import { useReplySubAgents } from "../api/posts";
import { useSteps } from "../api/queries";
import { useStream } from "../api/streams";
import { Button } from "../components/Button";
import { Unanswered, Working } from "../components/feedback";
import { Fold } from "../components/Fold";
import { LongText } from "../components/LongText";
import { Markdown } from "../components/Markdown";
import { Sheet } from "../components/Sheet";
import { useText } from "../i18n";
import { arrange, unfinished } from "./arranging";
import { Checklist, PlanCard } from "./planning";

const TEAM_TOOLS = ["SpawnAgent", "PromptAgent", "WaitAgent"];

interface Of {
  session: string;
  message: number;
}

/** What a VP wrote and did in one reply. */
export function Work({ session, message, reply }: Of & { reply: Reply }): ReactNode {
  const t = useText();
  const journal = useMemo(() => ({ session, message }), [session, message]);
  const isLive = reply.state.type === "working";
  const needsSteps = isLive || reply.worked;
  const query = useSteps(journal, needsSteps);
  const entries = useMemo(() => entriesOf(query.data ?? []), [query.data]);
  const pieces = useMemo(() => arrange(entries), [entries]);
  if (!needsSteps || (!isLive && query.isPending)) return reply.text && <Markdown text={reply.text} />;
  const live = isLive ? lastReplyOf(query.data ?? []) : undefined;
  const row = (entry: Entry): ReactNode => (
    <StepRow key={entry.key} journal={journal} entry={entry} live={live} isWhole />
  );
  const rest = query.data && unfinished(reply, query.data);
  const hasTeam = entries.some((entry) => entry.type === "call" && TEAM_TOOLS.includes(entry.call.name));
  return (
    <div className="work">
      {query.hasNextPage && (
        <Button look="link" isPending={query.isFetchingNextPage} onPress={() => void query.fetchNextPage()}>
          {t.chat.earlierSteps}
        </Button>
      )}
      {!query.data && reply.text && <Markdown text={reply.text} />}
      {query.isError && <Unanswered query={query} />}
      {pieces.map((piece) => {
        if (piece.type === "row") return row(piece.entry);
        if (piece.type === "folded")
          return (
            <Fold key={piece.key} summary={<Tally entries={piece.entries} />}>
              <div className="folded-steps">{piece.entries.map(row)}</div>
            </Fold>
          );
        const Card = piece.type === "plan" ? PlanCard : Checklist;
        return (
          <Card key={piece.key} journal={journal} entry={piece.entry}>
            {row(piece.entry)}
          </Card>
        );
      })}
      {/* A reply that only handed over or drafted an item would be a name with nothing beneath. */}
      {pieces.length === 0 && reply.state.type === "done" && entries.filter(({ type }) => type === "call").map(row)}
      {rest && (
        <div className="words">
          <Markdown text={rest} />
        </div>
      )}
      {hasTeam && <Team journal={journal} isLive={isLive} />}
      {isLive && !isInTool(entries, live) && <Writing {...journal} />}
    </div>
  );
}

function Tally({ entries }: { entries: Entry[] }): ReactNode {
  const t = useText();
  const calls = entries.filter((entry) => entry.type === "call");
  const failed = calls.filter(hasFailed).length;
  return (
    <>
      <span>{t.action.counted.executed(calls.length)}</span>{" "}
      <bdi className="clip faint">{[...new Set(calls.map(({ call }) => call.name))].join(", ")}</bdi>{" "}
      {failed > 0 && <span className="end tone-bad">{t.action.counted.failed(failed)}</span>}
    </>
  );
}

function Writing({ session, message }: Of): ReactNode {
  const t = useText();
  const stream = useDeferredValue(useStream(session, message));
  return (
    <>
      {stream?.reasoning && (
        <Fold summary={t.action.reasoning}>
          <div className="soft">
            <LongText text={stream.reasoning} look="prose" />
          </div>
        </Fold>
      )}
      <div className="words">
        {stream?.text ? (
          <Markdown text={stream.text} />
        ) : (
          <Working>{stream?.reasoning ? t.chat.thinking : t.action.working}</Working>
        )}
      </div>
    </>
  );
}

function Team({ journal, isLive }: { journal: Of; isLive: boolean }): ReactNode {
  const t = useText();
  const [isOpen, setOpen] = useState(false);
  const query = useReplySubAgents(journal.session, journal.message);
  const all = query.data ?? [];
  const working = isLive ? all.filter(({ state }) => state === "working").length : 0;
  if (all.length === 0 && !query.isError) return null;
  return (
    <div className="buttons">
      <Button icon={Users} onPress={() => setOpen(true)}>
        {t.action.tab.subAgents} <span className="count">{t.chat.ofWhichRunning(all.length, working)}</span>
      </Button>
      {isOpen && (
        <Sheet title={t.action.tab.subAgents} onClose={() => setOpen(false)}>
          <div className="pane team">
            <Unanswered query={query} />
            <SubAgents journal={journal} isLive={isLive} all={all} />
          </div>
        </Sheet>
      )}
    </div>
  );
}
