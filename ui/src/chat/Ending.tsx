import { CirclePause, CornerDownRight, MessageCircleQuestionMark, Play } from "lucide-react";
import type { ReactNode } from "react";
import type { Reply } from "../api/generated";
import { Button } from "../components/Button";
import { Note } from "../components/feedback";
import { Markdown } from "../components/Markdown";
import { useText } from "../i18n";
import { openOverlay } from "../shell/overlay";
import { useSessionChange } from "./changing";
import { chatDrafts, focusChatComposer } from "./drafts";

interface Props {
  session: string;
  reply: Reply;
  /** Its VP has not been called on since. */
  isLast: boolean;
  /** A message that mentions nobody goes to its VP. */
  isAsker: boolean;
}

/** How a reply ended, where that was not simply with its answer, and the way on. */
export function Ending({ session, reply: { vp, state }, isLast, isAsker }: Props): ReactNode {
  const t = useText();
  const { change, isPending, isDisabled } = useSessionChange(session);
  if (state.type === "working" || state.type === "done") return null;
  // The button that was pressed goes away.
  const goOn: typeof change = (how) => {
    change(how);
    focusChatComposer(session);
  };
  if (state.type === "asking") {
    const write = (): void => {
      chatDrafts.edit(session, { text: `@${vp} ${chatDrafts.read(session).text}` });
      focusChatComposer(session);
    };
    return (
      <div className="inset question" role="group" aria-label={t.chat.asks(vp)} data-open={isLast || undefined}>
        <p className="inset-head">
          <MessageCircleQuestionMark />
          <strong>{t.chat.asks(vp)}</strong>
        </p>
        <Markdown text={state.question} />
        {isLast && state.options.length > 0 && (
          <div className="buttons">
            {state.options.map((text, place) => (
              <Button
                key={place}
                isDisabled={isDisabled || isPending}
                onPress={() => goOn({ type: "send", text, to: [vp] })}
              >
                <bdi>{text}</bdi>
              </Button>
            ))}
          </div>
        )}
        {!isLast && state.options.length > 0 && <p className="help">{state.options.join(" · ")}</p>}
        {isLast && isAsker && <p className="help">{state.options.length > 0 ? t.chat.orWrite : t.chat.write}</p>}
        {isLast && !isAsker && (
          <Button look="link" onPress={write}>
            {t.chat.writeAnswer}
          </Button>
        )}
      </div>
    );
  }
  const resume = isLast && (
    <Button icon={Play} isPending={isPending} isDisabled={isDisabled} onPress={() => goOn({ type: "resume", vp })}>
      {t.way.resume}
    </Button>
  );
  if (state.type === "failed") {
    if (!isLast) return <p className="prose help tone-bad">{t.chat.failed(state.reason)}</p>;
    const ways = (
      <div className="buttons">
        {state.settings && (
          <Button onPress={() => openOverlay({ type: "settings", tab: "providers" })}>{t.way.settings}</Button>
        )}
        {resume}
      </div>
    );
    return (
      <Note tone="bad" aside={ways}>
        {state.reason}
      </Note>
    );
  }
  return (
    <div className="ending">
      {state.type === "continued" ? <CornerDownRight /> : <CirclePause />}
      <span>{t.chat.ended[state.type]}</span>
      {state.type !== "continued" && resume}
    </div>
  );
}
