// Times are taken inside the page, so that WebDriver's own delays are not in them.
import type { Request } from "../../ui/src/api/generated";
import type { Page } from "../harness";

/** A task that is posted in a frame's callback runs once that frame is laid out and painted. */
const PAINTED = `const painted = (then) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = then;
  port2.postMessage(null);
};`;

const OPEN = `${PAINTED}
  const [route, selectors, done] = arguments;
  const shows = (selector) => [...document.querySelectorAll(selector)].some((it) => it.getClientRects().length > 0 && getComputedStyle(it).visibility === "visible");
  const began = performance.now();
  location.hash = route;
  let layout = 0;
  const look = () =>
    requestAnimationFrame(() => {
      const frame = performance.now();
      document.body.getBoundingClientRect();
      const isThere = selectors.every(shows);
      const laidOut = performance.now();
      layout += laidOut - frame;
      if (isThere) painted(() => done({ millis: performance.now() - began, layout, paint: performance.now() - laidOut }));
      else look();
    });
  look();`;

const REPAINT = `${PAINTED}
  const done = arguments[0];
  const began = performance.now();
  document.body.style.background = document.body.style.background ? "" : "#fefefe";
  requestAnimationFrame(() => painted(() => done(performance.now() - began)));`;

const FRAMES = `
  const [millis, done] = arguments;
  const times = [];
  const frame = () => {
    times.push(performance.now());
    if (times.at(-1) - times[0] < millis) requestAnimationFrame(frame);
    else done(times.slice(1).map((time, place) => time - times[place]));
  };
  requestAnimationFrame(frame);`;

const ASK = `
  const [requests, done] = arguments;
  const began = performance.now();
  Promise.all(requests.map((request) => __TAURI_INTERNALS__.invoke("call", { request })))
    .then(() => done(performance.now() - began), (error) => done(JSON.stringify(error)));`;

export interface Opening {
  millis: number;
  /** Style and layout that were still to do when a frame began. What a script forced counts as that script's. */
  layout: number;
  /** The rest of the last frame. */
  paint: number;
}

/** From a change of route to the painted frame in which every selector has a visible match. */
export const open = (page: Page, route: string, selectors: string[]): Promise<Opening> =>
  page.driver.executeAsyncScript(OPEN, route, selectors);

/** One frame in which the whole window is painted again and nothing else happens. */
export const repaint = (page: Page): Promise<number> => page.driver.executeAsyncScript(REPAINT);

export const frameGaps = (page: Page, millis: number): Promise<number[]> =>
  page.driver.executeAsyncScript(FRAMES, millis);

/** Until the page has the answers to requests that were sent together. */
export async function answers(page: Page, requests: Request[]): Promise<number> {
  const millis = await page.driver.executeAsyncScript<number | string>(ASK, requests);
  if (typeof millis === "string") throw new Error(millis);
  return millis;
}

export function percentile(samples: number[], rank: number): number {
  return Math.round(samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * rank) / 100) - 1]);
}
