import { setTimeout as sleep } from "node:timers/promises";

/** Long, since only a failing test waits it out. */
export const PATIENCE = Number(process.env.E2E_PATIENCE ?? 90) * 1000;

/** Tries until the attempt throws no more. If patience runs out first, its last error stands. */
export async function eventually<Value>(attempt: () => Value | Promise<Value>): Promise<Value> {
  const deadline = Date.now() + PATIENCE;
  for (let pause = 30; ; pause = Math.min(pause * 1.5, 400)) {
    try {
      return await attempt();
    } catch (thrown) {
      if (Date.now() > deadline) throw thrown;
    }
    await sleep(pause);
  }
}
