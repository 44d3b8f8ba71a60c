import { LoaderCircle, SquareTerminal } from "lucide-react";
import { useLayoutEffect, useRef, useState, type ReactNode } from "react";
import { useCanChange } from "../api/change";
import type { TaskView } from "../api/generated";
import { cancelTask, useTaskLog, useTasks } from "../api/posts";
import { Button } from "../components/Button";
import { Unanswered } from "../components/feedback";
import { Fold } from "../components/Fold";
import { Sheet } from "../components/Sheet";
import { complain } from "../components/toast";
import { useText } from "../i18n";

/** In pixels. */
const NEAR = 24;

/** The commands that run in the background, or did. */
export function Tasks({ session }: { session: string }): ReactNode {
  const t = useText();
  const [isOpen, setOpen] = useState(false);
  const query = useTasks(session);
  const tasks = query.data ?? [];
  const running = tasks.filter(({ state }) => state === "running").length;
  if (tasks.length === 0 && !query.isError) return null;
  return (
    <>
      <Button
        look="quiet"
        icon={SquareTerminal}
        data-tone={running > 0 ? "accent" : undefined}
        onPress={() => setOpen(true)}
      >
        <span className="clip">{t.chat.tasks.button(tasks.length, running)}</span>
      </Button>
      {isOpen && (
        <Sheet title={t.chat.tasks.title} onClose={() => setOpen(false)}>
          <div className="sheet-body">
            <Unanswered query={query} />
            <ul>
              {tasks.toReversed().map((task) => (
                <Task key={`${task.vp} ${task.number}`} session={session} task={task} isOnly={tasks.length === 1} />
              ))}
            </ul>
          </div>
        </Sheet>
      )}
    </>
  );
}

interface Props {
  session: string;
  task: TaskView;
}

function Task({ session, task, isOnly }: Props & { isOnly: boolean }): ReactNode {
  const t = useText();
  const canChange = useCanChange();
  const { vp, command, state, exitCode, seconds } = task;
  const isBad = state === "failed" || (state === "exited" && exitCode !== 0);
  const said = state === "exited" && exitCode !== null ? t.chat.tasks.exit(exitCode) : t.chat.tasks.state[state];
  const summary = (
    <>
      <code className="clip">{command}</code> <span className="faint">{vp}</span>{" "}
      <span className={`end ${isBad ? "tone-bad" : state === "orphaned" ? "tone-warning" : ""}`}>
        {state === "running" && <LoaderCircle className="spin" />}
        {seconds === null ? said : `${said} · ${t.format.duration(seconds * 1000)}`}
      </span>
    </>
  );
  return (
    <li className="task">
      <Fold summary={summary} startsOpen={isOnly}>
        <div className="record">
          {state === "orphaned" && <p className="help">{t.chat.tasks.orphanedHelp}</p>}
          <Log session={session} task={task} />
        </div>
      </Fold>
      {state === "running" && (
        <Button isDisabled={!canChange} onPress={() => void cancelTask(session, task).catch(complain)}>
          {t.chat.tasks.cancel}
        </Button>
      )}
    </li>
  );
}

function Log({ session, task }: Props): ReactNode {
  const t = useText();
  const query = useTaskLog(session, task);
  const output = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current && output.current) output.current.scrollTop = output.current.scrollHeight;
  }, [query.data]);
  if (query.data === undefined) return <Unanswered query={query} />;
  return (
    <pre
      ref={output}
      className="output"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) =>
        (isAtEnd.current = scrollHeight - clientHeight - scrollTop < NEAR)
      }
    >
      <span className="faint">{`$ ${task.command}\n`}</span>
      {query.data || t.chat.tasks.noOutput}
    </pre>
  );
}
