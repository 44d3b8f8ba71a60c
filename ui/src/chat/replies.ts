import type { Post, SessionView } from "../api/generated";

/** The latest reply of each VP in the roster, oldest first. Only these can be resumed or answered. */
export function lastReplies(posts: Post[], roster: string[]): Post[] {
  const latestOf = (vp: string): Post[] => {
    const post = posts.findLast(({ body }) => body.type === "reply" && body.vp === vp);
    return post ? [post] : [];
  };
  return roster.flatMap(latestOf).sort((one, other) => one.number - other.number);
}

/** Who gets a message that mentions nobody, in the place of the default VP. */
export function askerOf(latest: Post[], { asking, turn }: SessionView): string | undefined {
  const post = latest.findLast(
    (one) => one.turn === turn && one.body.type === "reply" && one.body.state.type === "asking",
  );
  return asking && post?.body.type === "reply" ? post.body.vp : undefined;
}

/** The replies whose warnings are news. Most hold for the whole machine, and would else stand above every reply. */
export function newlyWarned(posts: Post[]): Set<number> {
  const numbers = new Set<number>();
  let last = "";
  for (const { number, body } of posts) {
    if (body.type !== "reply" || body.warnings.length === 0) continue;
    const warnings = body.warnings.join("\n");
    if (warnings !== last) numbers.add(number);
    last = warnings;
  }
  return numbers;
}
