import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { cache, keys } from "./cache";
import { ask } from "./client";
import type { EventRow } from "./generated";

const EVENTS_PER_PAGE = 200;

/** What an item had used at one moment. The tokens are those that the provider reported. */
export interface Total {
  at: number;
  requests: number;
  tokens: number;
}

interface Totals {
  /** The last Event that is counted. */
  through: number;
  totals: Total[];
}

async function eventsAfter(item: string, known: number): Promise<EventRow[]> {
  const pages: EventRow[][] = [];
  let before: number | undefined;
  do {
    const page = await ask("events", { type: "events", item, before, limit: EVENTS_PER_PAGE });
    pages.unshift(page);
    before = page[0]?.number;
  } while (before !== undefined && before > known + 1);
  return pages.flat().filter(({ number }) => number > known);
}

/** Events are only ever added, so only the new ones are fetched. */
async function countOn(item: string, { through, totals: known }: Totals): Promise<Totals> {
  const rows = await eventsAfter(item, through);
  const totals = [...known];
  for (const { at, event } of rows) {
    if (event.type !== "charged" || event.charge.type === "unsent") continue;
    const { requests, tokens } = totals.at(-1) ?? { requests: 0, tokens: 0 };
    const parts = event.charge.type === "reported" ? Object.values(event.charge.usage) : [];
    totals.push({ at: Date.parse(at), requests: requests + 1, tokens: parts.reduce((sum, n) => sum + n, tokens) });
  }
  return { through: rows.at(-1)?.number ?? through, totals };
}

/** One total after each request. */
export function useTotals(item: string): UseQueryResult<Total[]> {
  const queryKey = keys.totals(item);
  return useQuery({
    queryKey,
    queryFn: () => countOn(item, cache.getQueryData<Totals>(queryKey) ?? { through: 0, totals: [] }),
    select: ({ totals }) => totals,
  });
}
