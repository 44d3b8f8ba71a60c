import { Circle, CircleCheck, CircleDot, ListChecks, Map as MapIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Call } from "../action/entries";
import type { Journal } from "../api/cache";
import { useWholeStep } from "../api/queries";
import { Fold } from "../components/Fold";
import { Markdown } from "../components/Markdown";
import { useText } from "../i18n";

const MARKS = {
  pending: [Circle, "faint"],
  in_progress: [CircleDot, "accent"],
  completed: [CircleCheck, "good"],
} as const;

interface Todo {
  content: string;
  status: keyof typeof MARKS;
}

interface Props {
  journal: Journal;
  entry: Call;
  /** Shown if the arguments cannot be read. */
  children: ReactNode;
}

function useArguments({ journal, entry: { call, reply } }: Props): Record<string, unknown> {
  const { body } = useWholeStep(journal, reply).step ?? reply;
  const whole = (body.type === "reply" && body.calls.find(({ id }) => id === call.id)) || call;
  try {
    return Object(JSON.parse(whole.arguments)) as Record<string, unknown>;
  } catch {
    return {};
  }
}

function isTodo(value: unknown): value is Todo {
  const { content, status } = Object(value) as Record<string, unknown>;
  return typeof content === "string" && typeof status === "string" && Object.hasOwn(MARKS, status);
}

export function Checklist(props: Props): ReactNode {
  const t = useText();
  const { todos } = useArguments(props);
  if (!Array.isArray(todos) || todos.length === 0 || !todos.every(isTodo)) return props.children;
  const done = todos.filter(({ status }) => status === "completed").length;
  return (
    <div className="inset" role="group" aria-label={t.chat.todos}>
      <p className="inset-head">
        <ListChecks />
        <strong>{t.chat.todos}</strong>
        <span className="count">{t.chat.todosDone(done, todos.length)}</span>
      </p>
      <ul className="todos">
        {todos.map(({ content, status }, place) => {
          const [Icon, tone] = MARKS[status];
          return (
            <li key={place} className={status === "completed" ? "faint" : undefined}>
              <Icon className={`status-icon tone-${tone}`} role="img" aria-label={t.chat.todo[status]} />
              <bdi>{content}</bdi>
            </li>
          );
        })}
      </ul>
    </div>
  );
}

export function PlanCard(props: Props): ReactNode {
  const t = useText();
  const { goal, approach } = useArguments(props);
  if (typeof goal !== "string" || typeof approach !== "string") return props.children;
  return (
    <div className="inset" role="group" aria-label={t.chat.plan}>
      <p className="inset-head">
        <MapIcon />
        <strong>{t.chat.plan}</strong>
      </p>
      <Markdown text={goal} />
      <Fold summary={t.action.approach} startsOpen>
        <div className="soft">
          <Markdown text={approach} />
        </div>
      </Fold>
    </div>
  );
}
