// Tables of config.toml are saved and removed together with their keys, which only the keychain holds.
import { Failure } from "../api/client";
import type { Setting, Settings } from "../api/generated";
import { complain } from "../components/toast";
import { changeInSteps, type Send } from "./saving";
import { valueAt, type Path } from "./values";

/** A tool's table names the variable that holds its key. The keychain keeps the key under that name. */
const NAMING_KEYS = ["api_key_env", "bearer_token_env", "pass_env"];

/** An empty key leaves the present one as it is. `onWritten` runs before the keychain is asked, which may refuse. */
export function saveWithKeys(
  settings: Setting[],
  keys: Record<string, string | undefined>,
  onWritten?: () => void,
): Promise<void> {
  return changeInSteps(async (send) => {
    if (settings.length > 0) await send({ type: "configure", settings });
    onWritten?.();
    for (const [name, key] of Object.entries(keys))
      if (key?.trim()) await send({ type: "setKey", name, key: key.trim() });
  });
}

/** Having no key to remove is no failure. */
async function forgetKey(send: Send, name: string): Promise<void> {
  await send({ type: "removeKey", name }).catch((thrown: unknown) => {
    if (Failure.of(thrown).code !== "not_found") complain(thrown);
  });
}

/** Removes what is at `paths`, and then the keys that `unusedIn` finds no use for in what is left. */
export function removeWithKeys(paths: Path[], unusedIn: (left: Settings) => string[]): Promise<void> {
  return changeInSteps(async (send) => {
    const left = await send({ type: "configure", settings: paths.map((path) => ({ path, value: null })) });
    for (const name of unusedIn(left)) await forgetKey(send, name);
  });
}

/** Removes a tool's table, and the keys that no other table names. */
export function removeTool(settings: Settings, path: Path): Promise<void> {
  const variables = NAMING_KEYS.flatMap((key) => valueAt(settings, [...path, key]) ?? []).map(String);
  return removeWithKeys([path], ({ values }) => {
    const named = new Set(JSON.stringify(values).split(/\W+/));
    return variables.filter((name) => !named.has(name));
  });
}
