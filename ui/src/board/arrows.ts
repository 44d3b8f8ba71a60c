import type { KeyboardEvent } from "react";

const linksIn = (lane: Element): HTMLElement[] => [...lane.querySelectorAll<HTMLElement>(".card-title a")];
const topOf = (element: Element): number => element.getBoundingClientRect().top;

function beside(
  lane: Element,
  link: Element,
  side: "previousElementSibling" | "nextElementSibling",
): HTMLElement | undefined {
  const distance = (other: Element): number => Math.abs(topOf(other) - topOf(link));
  for (let next = lane[side]; next; next = next[side]) {
    const [nearest] = linksIn(next).toSorted((a, b) => distance(a) - distance(b));
    if (nearest) return nearest;
  }
}

function neighbour(card: Element, key: string): HTMLElement | undefined {
  const lane = card.closest(".lane");
  const link = linksIn(card)[0];
  if (!lane || !link) return undefined;
  if (key === "ArrowLeft") return beside(lane, link, "previousElementSibling");
  if (key === "ArrowRight") return beside(lane, link, "nextElementSibling");
  const links = linksIn(lane);
  const step = key === "ArrowDown" ? 1 : key === "ArrowUp" ? -1 : 0;
  return step === 0 ? undefined : links[links.indexOf(link) + step];
}

/** The arrow keys move from card to card, within a lane and across lanes. */
export function moveAmongCards(event: KeyboardEvent): void {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const card = (event.target as Element).closest(".card");
  const next = card && neighbour(card, event.key);
  if (!next) return;
  event.preventDefault();
  next.focus({ preventScroll: true });
  next.closest(".card")?.scrollIntoView({ block: "nearest" });
}

/** From the search field, the down arrow leads to the first card. */
export function enterCards(event: KeyboardEvent): void {
  const [first] = linksIn(document.body);
  if (event.key !== "ArrowDown" || event.nativeEvent.isComposing || !first) return;
  event.preventDefault();
  first.focus();
}
