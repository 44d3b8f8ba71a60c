import { getLocalTimeZone } from "@internationalized/date";
import type { Zones } from "../api/generated";

const plain = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase()
    .replace(/[\s_/]+/g, " ")
    .trim();

const placeOf = (zone: string): string => plain(zone.slice(zone.lastIndexOf("/") + 1));

/** Those whose place begins with the words come first. */
export function findZones(all: string[], typed: string): string[] {
  const wanted = plain(typed);
  const rank = (zone: string): number => (placeOf(zone).startsWith(wanted) ? 0 : 1);
  return all.filter((zone) => plain(zone).includes(wanted)).toSorted((a, b) => rank(a) - rank(b));
}

/** The zone that is meant. Words that name none, or several, stay as typed, for the Agent to refuse. */
export function zoneOf(typed: string | null, zones: Zones | undefined): string {
  const wanted = plain(typed ?? "");
  if (typed === null || wanted === "") return zones?.own ?? getLocalTimeZone();
  const found = findZones(zones?.all ?? [], typed);
  const only = (list: string[]): string | undefined => (list.length === 1 ? list[0] : undefined);
  const named = found.find((zone) => plain(zone) === wanted);
  return named ?? only(found.filter((zone) => placeOf(zone) === wanted)) ?? only(found) ?? typed.trim();
}
