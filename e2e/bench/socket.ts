import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import type { ApiError, Request, Response } from "../../ui/src/api/generated";

type Answers = { [R in Response as R["type"]]: R["value"] };

interface Frame {
  answer?: { id: number; response: Response };
  failure?: { id: number; error: ApiError };
}

export interface Link {
  ask: <Kind extends keyof Answers>(kind: Kind, request: Request) => Promise<Answers[Kind]>;
  close: () => void;
}

/** Speaks to the Agent as the command line does, without starting a process for each request. */
export async function link(path: string): Promise<Link> {
  const socket = connect(path);
  await once(socket, "connect");
  const open = new Map<number, (frame: Frame) => void>();
  createInterface(socket).on("line", (line) => {
    const frame = JSON.parse(line) as Frame;
    open.get((frame.answer ?? frame.failure)?.id ?? 0)?.(frame);
  });
  socket.on("close", () => open.forEach((hear) => hear({})));
  let asked = 0;
  return {
    ask: async (kind, request) => {
      const id = (asked += 1);
      socket.write(`${JSON.stringify({ id, request })}\n`);
      const { answer, failure } = await new Promise<Frame>((hear) => open.set(id, hear));
      open.delete(id);
      if (answer?.response.type !== kind) throw new Error(failure?.error.message ?? `No ${kind} came.`);
      return answer.response.value as Answers[typeof kind];
    },
    close: () => socket.destroy(),
  };
}
