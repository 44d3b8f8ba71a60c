import { Copy } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Reply, Sent } from "../api/generated";
import { useSent } from "../api/posts";
import { Button } from "../components/Button";
import { Fact, Facts } from "../components/Facts";
import { Unanswered } from "../components/feedback";
import { Fold } from "../components/Fold";
import { LongText } from "../components/LongText";
import { Picker } from "../components/pickers";
import { Sheet } from "../components/Sheet";
import { SpendTable } from "../components/SpendTable";
import { copy } from "../components/toast";
import { useText } from "../i18n";

/** The request that no step has answered. */
const UNANSWERED = "-";

interface Props {
  session: string;
  message: number;
  reply: Reply;
  onClose: () => void;
}

/** What a model was sent for one of a reply's requests. */
export function SentSheet({ session, message, reply, onClose }: Props): ReactNode {
  const t = useText();
  const [step, setStep] = useState<number>();
  const query = useSent(session, message, step);
  const sent = query.data;
  const [hasUnanswered, setHasUnanswered] = useState(false);
  if (sent?.step === null && !hasUnanswered) setHasUnanswered(true);
  const ids = [...(sent?.steps ?? []).map(String), ...(hasUnanswered ? [UNANSWERED] : [])];
  return (
    <Sheet title={t.chat.sent.title(reply.vp)} onClose={onClose}>
      <div className="sheet-body sent">
        {ids.length > 1 && (
          <Picker
            label={t.chat.sent.request}
            options={ids.map((id, place) => ({ id, name: t.chat.sent.nth(place + 1, ids.length) }))}
            value={String(step ?? sent?.step ?? UNANSWERED)}
            onChange={(id) => setStep(id === UNANSWERED ? undefined : Number(id))}
          />
        )}
        <Unanswered query={query} />
        {sent && <Request key={sent.step} sent={sent} />}
        <Fold summary={t.chat.replyUsage}>
          <SpendTable columns={[[reply.vp, reply.spend]]} />
        </Fold>
      </div>
      <div className="sheet-foot">
        <Button icon={Copy} isDisabled={!sent} onPress={() => copy(JSON.stringify(sent, null, 2))}>
          {t.chat.sent.copy}
        </Button>
      </div>
    </Sheet>
  );
}

function Line({ name, text }: { name: string; text: string }): ReactNode {
  return (
    <>
      <strong className="tool-name clip">{name}</strong> <bdi className="last-line clip">{text.slice(0, 200)}</bdi>
    </>
  );
}

function Request({ sent: { model, system, tools, messages, estimatedTokens } }: { sent: Sent }): ReactNode {
  const t = useText();
  const words = t.chat.sent;
  const counted = (name: string, count: number): ReactNode => (
    <>
      {name} <span className="count">{t.format.number(count)}</span>
    </>
  );
  return (
    <>
      <Facts>
        <Fact name={t.action.model}>{model}</Fact>
        <Fact name={words.size}>{words.about(t.format.number(estimatedTokens))}</Fact>
      </Facts>
      <div>
        <Fold summary={words.system}>
          <LongText text={system} />
        </Fold>
        <Fold summary={counted(words.tools, tools.length)}>
          <div className="folded-steps">
            {tools.map(({ name, description, parameters }) => (
              <Fold key={name} summary={<Line name={name} text={description} />}>
                <LongText text={`${description}\n\n${parameters}`} />
              </Fold>
            ))}
          </div>
        </Fold>
        <Fold summary={counted(words.messages, messages.length)} startsOpen>
          <div className="folded-steps">
            {messages.map(({ role, text }, place) => (
              <Fold
                key={place}
                summary={<Line name={words.role[role]} text={text} />}
                startsOpen={place === messages.length - 1}
              >
                <LongText text={text} />
              </Fold>
            ))}
          </div>
        </Fold>
      </div>
    </>
  );
}
