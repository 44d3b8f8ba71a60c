import { LoaderCircle } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { Journal } from "../api/cache";
import { useWholeStep } from "../api/queries";
import { Note } from "../components/feedback";
import { Fold } from "../components/Fold";
import { LongText } from "../components/LongText";
import { useText } from "../i18n";
import type { Call } from "./entries";

interface Props extends Call {
  journal: Journal;
  /** Its result may still come. */
  isLive: boolean;
}

export const ToolRow = memo(function ToolRow(props: Props): ReactNode {
  const t = useText();
  const { call, hasStarted, isLive } = props;
  const result = props.result?.body.type === "result" ? props.result.body : undefined;
  const pending = isLive
    ? hasStarted && <LoaderCircle className="spin" role="img" aria-label={t.status.running} />
    : t.action.noResult;
  const summary = (
    <>
      <strong className="tool-name clip">{call.name}</strong> <code className="clip">{call.subject}</code>{" "}
      <span className={result?.isError ? "end tone-bad" : "end"}>
        {result ? (result.isError ? t.status.failed : t.format.duration(result.millis)) : pending}
      </span>
    </>
  );
  return (
    <Fold summary={summary}>
      <Record {...props} />
    </Fold>
  );
});

/** One argument to a line, with text as it is rather than escaped. What is not JSON is shown as the model wrote it. */
function readable(written: string): string {
  try {
    const parsed: unknown = JSON.parse(written);
    if (typeof parsed !== "object" || parsed === null) return written;
    const line = ([name, value]: [string, unknown]): string => {
      const text = typeof value === "string" ? value : JSON.stringify(value);
      return `${name}:${text.includes("\n") ? "\n" : " "}${text}`;
    };
    return Object.entries(parsed).map(line).join("\n");
  } catch {
    return written;
  }
}

function Record({ journal, call, reply, result }: Props): ReactNode {
  const t = useText();
  const asked = useWholeStep(journal, reply);
  const answered = useWholeStep(journal, result);
  const request = asked.step?.body.type === "reply" ? asked.step.body : undefined;
  const usage = request?.usage;
  const error = asked.error ?? answered.error;
  return (
    <div className="record">
      <span className="label">{t.action.input}</span>
      <LongText text={readable((request?.calls.find(({ id }) => id === call.id) ?? call).arguments)} />
      {answered.step?.body.type === "result" && (
        <>
          <span className="label">{t.action.result}</span>
          <LongText text={answered.step.body.text} />
        </>
      )}
      {error && <Note tone="bad">{error.message}</Note>}
      {request && (
        <div className="meta">
          <span className="clip">{request.model}</span>
          {usage && (
            <span>
              {t.action.tokens(
                t.format.compact(usage.input + usage.cacheRead + usage.cacheWrite),
                t.format.compact(usage.output),
              )}
            </span>
          )}
          <span>{t.format.duration(request.millis)}</span>
        </div>
      )}
    </div>
  );
}
