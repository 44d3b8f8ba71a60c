import { Failure } from "./client";
import { scoped } from "./selection";

interface Unsettled {
  content: string;
  id: string;
}

/** Attachments stand for themselves by name and length, so that the record stays small. */
const describe = (content: unknown): string =>
  JSON.stringify(content, (key, value: unknown) => (key === "base64" ? String(value).length : value));

/**
 * Sends a request under an id that the Agent applies once. While nobody knows whether it arrived, the same content
 * goes under the same id, also after the window was closed.
 */
export async function once<Answer>(
  subject: string,
  content: unknown,
  send: (id: string) => Promise<Answer>,
): Promise<Answer> {
  const key = scoped(`unsettled/${subject}`);
  const earlier = JSON.parse(localStorage.getItem(key) ?? "null") as Unsettled | null;
  const described = describe(content);
  const id = earlier?.content === described ? earlier.id : crypto.randomUUID();
  localStorage.setItem(key, JSON.stringify({ content: described, id } satisfies Unsettled));
  try {
    const answer = await send(id);
    localStorage.removeItem(key);
    return answer;
  } catch (thrown) {
    const failure = Failure.of(thrown);
    failure.isRepeatable = failure.code === "disconnected";
    if (!failure.isRepeatable) localStorage.removeItem(key);
    throw failure;
  }
}
