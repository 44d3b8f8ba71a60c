import type { PullView } from "../api/generated";
import type { Text } from "../i18n";

/** Says whose request for changes still stands, if anyone's does. Of each person who counts, the last verdict holds. */
export function objectionTo(t: Text, pull: PullView | null | undefined): string | undefined {
  const decisive = pull?.report?.reviews.filter(({ counts, verdict }) => counts && verdict !== "commented") ?? [];
  const standing = new Map(decisive.map(({ author, verdict }) => [author, verdict]));
  const authors = [...standing.keys()].filter((author) => standing.get(author) === "changes_requested");
  return authors.length > 0 ? t.pull.objection(t.format.list(authors)) : undefined;
}
