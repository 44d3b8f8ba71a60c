import { useQuery, type QueryKey, type UseQueryResult } from "@tanstack/react-query";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { cache } from "../../api/cache";
import { ask, Failure } from "../../api/client";
import type { Place, TerminalView } from "../../api/generated";
import { scoped, statePerAgent } from "../../api/selection";
import { complain } from "../../components/toast";
import { keyOfPlace } from "../route";
import { currentTheme, watchTheme } from "./colours";
import type { Size } from "./line";
import { Screen } from "./screen";

const screens = new Map<string, Screen>();
const keyOf = (place: Place): QueryKey => ["terminals", keyOfPlace(place)];

/** The terminal in front, by place. */
export const useChosen = statePerAgent<Record<string, string>>({});

/** It costs speed, and a page cannot tell that a screen reader runs. */
export const useReading = create<{ isOn: boolean }>()(
  persist((): { isOn: boolean } => ({ isOn: false }), { name: "terminal" }),
);

watchTheme(() => screens.forEach(({ xterm }) => (xterm.options.theme = currentTheme())));

export function choose(place: Place, id: string): void {
  useChosen.setState({ [keyOfPlace(place)]: id });
}

export function listTerminals(place: Place): Promise<TerminalView[]> {
  return ask("terminals", { type: "terminal", op: { type: "list", place } });
}

/** No notice tells of one that the command line opened, so they are listed anew whenever the user comes back. */
export function useTerminals(place: Place): UseQueryResult<TerminalView[]> {
  return useQuery({
    queryKey: keyOf(place),
    queryFn: () => listTerminals(place),
    refetchOnMount: "always",
    refetchOnWindowFocus: "always",
  });
}

function edit(place: Place, change: (all: TerminalView[]) => TerminalView[]): void {
  cache.setQueryData<TerminalView[]>(keyOf(place), (all) => all && change(all));
}

function forget(place: Place, id: string): void {
  edit(place, (all) => all.filter((one) => one.id !== id));
  const screen = screens.get(scoped(id));
  screens.delete(scoped(id));
  // After the page has let go of it.
  setTimeout(() => screen?.dispose());
}

export function screenOf(place: Place, id: string, isNew = false): Screen {
  const ended = (exitCode: number | null): void => {
    if (exitCode === null) forget(place, id);
    else if (exitCode === 0) closeTerminal(place, id);
    else edit(place, (all) => all.map((one) => (one.id === id ? { ...one, exitCode } : one)));
  };
  const screen = screens.get(scoped(id)) ?? new Screen(id, isNew, ended);
  screens.set(scoped(id), screen);
  return screen;
}

export async function openTerminal(place: Place, size: Size): Promise<void> {
  const opened = await ask("terminal", { type: "terminal", op: { type: "open", place, ...size } });
  screenOf(place, opened.id, true);
  choose(place, opened.id);
  edit(place, (all) => [...all.filter(({ id }) => id !== opened.id), opened]);
}

export function closeTerminal(place: Place, id: string): void {
  forget(place, id);
  ask("done", { type: "terminal", op: { type: "close", id } }).catch((thrown: unknown) => {
    if (Failure.of(thrown).code !== "not_found") complain(thrown);
  });
}
