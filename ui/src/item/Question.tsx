import type { ReactNode } from "react";
import { Button } from "../components/Button";
import { Markdown } from "../components/Markdown";
import { WithCode } from "../components/WithCode";
import { useText } from "../i18n";
import { answerIn, beginAnswer, messageDrafts } from "./drafts";
import { splitQuestion } from "./options";

/** `action` is `null` when the Coordinator asks. */
export function Question({ item, action, text }: { item: string; action: number | null; text: string }): ReactNode {
  const { question, options } = splitQuestion(text);
  return (
    <>
      <div className="need-detail" tabIndex={0}>
        <Markdown text={question} />
      </div>
      {options.length > 0 && <Answers item={item} action={action} options={options} />}
    </>
  );
}

function Answers({ item, action, options }: { item: string; action: number | null; options: string[] }): ReactNode {
  const t = useText();
  const chosen = answerIn(messageDrafts.use(item), action, options);
  return (
    <>
      <div className="buttons answers" role="group" aria-label={t.talk.answers}>
        {options.map((option, place) => (
          <Button
            key={place}
            aria-pressed={option === chosen}
            onPress={() => beginAnswer(item, action, option, options)}
          >
            <bdi>
              <WithCode text={option} />
            </bdi>
          </Button>
        ))}
      </div>
      <p className="soft" aria-live="polite">
        {chosen === undefined ? t.talk.chooseAnswer : t.talk.answerWritten}
      </p>
    </>
  );
}
