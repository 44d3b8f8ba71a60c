import { mockIPC } from "@tauri-apps/api/mocks";
import { expect, test, vi } from "vitest";
import { Line } from "../workbench/terminal/line";

/** A line whose requests are answered one by one, when the test says so. */
function connect(show = async () => {}) {
  const asked = [];
  mockIPC((_, { request: { op } }) => new Promise((answer, refuse) => asked.push({ op, answer, refuse })));
  const display = { show: vi.fn(show), end: vi.fn(), complain: vi.fn() };
  const of = (type) => asked.filter(({ op }) => op.type === type);
  const typed = () => of("write").map(({ op }) => Buffer.from(op.base64, "base64").toString());
  return { line: new Line("t1", display), display, of, typed };
}

const DONE = { type: "done", value: null };
const output = (more) => ({
  type: "terminalOutput",
  value: { pieces: [], cursor: 9, restart: false, replay: false, exitCode: null, ...more },
});

test("what is typed while a request is under way follows it, in order", async () => {
  const { line, of, typed } = connect();
  for (const keys of ["l", "s ", "文", "\r"]) line.type(keys);
  await vi.waitFor(() => expect(typed()).toEqual(["l"]));
  of("write")[0].answer(DONE);
  await vi.waitFor(() => expect(typed()).toEqual(["l", "s 文\r"]));
});

test("the rest of a line whose start was refused is not sent", async () => {
  const { line, display, of, typed } = connect();
  line.type("echo ");
  line.type("rm notes\r");
  of("write")[0].refuse({ code: "invalid", message: "Too much.", item: null });
  await vi.waitFor(() => expect(display.complain).toHaveBeenCalled());
  expect(typed()).toEqual(["echo "]);
});

test("a replay sends keys and no reports, and more is asked for only once it is shown", async () => {
  let shown;
  const { line, display, of, typed } = connect(() => new Promise((resolve) => (shown = resolve)));
  void line.follow();
  await vi.waitFor(() => of("read")[0].answer(output({ restart: true, replay: true })));
  await vi.waitFor(() => expect(display.show).toHaveBeenCalled());
  const reports = ["[?1;2c", "[>0;276;0c", "[3;1R", "[0n", "[?2026;2$y", "[I", "]11;rgb:0/0/0\x1b\\", "P1$r0m\x1b\\"];
  for (const report of reports) line.type(`\x1b${report}`);
  line.type("\x1b[A");
  expect([typed(), of("read").length]).toEqual([["\x1b[A"], 1]);

  shown();
  await vi.waitFor(() => expect(of("read")[1].op.cursor).toBe(9));
  line.type("\x1b[3;1R");
  of("write")[0].answer(DONE);
  await vi.waitFor(() => expect(typed()).toEqual(["\x1b[A", "\x1b[3;1R"]));
  of("read")[1].refuse({ code: "not_found", message: "Gone.", item: null });
  await vi.waitFor(() => expect(display.end).toHaveBeenCalledWith(null));
});
