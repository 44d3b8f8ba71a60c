/** One answer of the scripted model. */
export interface Line {
  reasoning?: string;
  text?: string;
  calls?: [tool: string, args: object][];
  /** The text is streamed at once, and the rest waits for this. */
  until?: Promise<void>;
  /** An HTTP error in place of an answer. */
  refusal?: { status: number; headers?: Record<string, string> };
}

export interface Part {
  objective: string;
  type?: "research" | "implement" | "test" | "review" | "integrate";
  workspace?: "read" | "shared" | "isolated-write" | "integrate";
  sources?: number[];
  /** Its executor's answers, in order. The last one repeats. */
  lines: Line[];
}

/** What the model says for one item. */
export interface Script {
  title?: string;
  message?: string;
  parts?: Part[];
  /** The Coordinator's answers after it has planned the parts, if there are any. By default it completes the item. */
  coordinator?: Line[];
  /** The answers of those whom no plan names, such as sub-agents, by some words of what they are told. */
  others?: Record<string, Line[]>;
}

export const call = (tool: string, args: object, text?: string): Line => ({ text, calls: [[tool, args]] });
export const bash = (command: string, text?: string): Line => call("Bash", { command }, text);
export const reply = (message: string): Line => call("Reply", { message });
export const askHuman = (message: string): Line => call("AskHuman", { message });
export const complete = (message = "The work is finished."): Line => call("Complete", { message });
export const ask = (question: string): Line =>
  call("SubmitOutcome", { outcome: "waiting", summary: "I need an answer.", question });
export const fail = (summary: string): Line => call("SubmitOutcome", { outcome: "failed", summary });

/** Claims the first criterion, unless `outcome` says otherwise. */
export function finish(outcome: object = {}): Line {
  const checks = [{ criterion: 1, status: "passed", note: "I saw it hold." }];
  return call("SubmitOutcome", { outcome: "completed", summary: "It is mended.", checks, ...outcome });
}

/** Keeps a line back: `{ ...line, until: gate.opened }`. */
export function gate(): { opened: Promise<void>; open: () => void } {
  let open = (): void => undefined;
  return { opened: new Promise((resolve) => (open = resolve)), open };
}

export const forever = (text?: string): Line => ({ text, until: gate().opened });

/** Passes in the app's `project` once `MEND` has run. */
export const CHECK = "grep -qx hello greeting.txt";
export const MEND: Line[] = [
  call("FileRead", { file_path: "greeting.txt" }, "First I read the file."),
  call("FileEdit", { file_path: "greeting.txt", old_string: "helo", new_string: "hello" }),
  finish({ files: ["greeting.txt"] }),
];

/** What a Session's VPs say, by name. A list alone is what any VP says. */
export type Talk = Line[] | Record<string, Line[]>;

export const solo = (lines: Line[], objective = "Correct the spelling"): Script => ({ parts: [{ objective, lines }] });
