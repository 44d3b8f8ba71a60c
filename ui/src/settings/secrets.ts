// config.toml names the variable that holds a tool's key. The keychain keeps the key under that name.
import type { Settings } from "../api/generated";
import { complain } from "../components/feedback";
import { change, forgetKey } from "./saving";
import { valueAt, type Path } from "./values";

const NAMING_KEYS = ["api_key_env", "bearer_token_env", "pass_env"];

/** An empty one leaves the present key as it is. */
export async function keepKeys(keys: Record<string, string | undefined>): Promise<void> {
  for (const [name, key] of Object.entries(keys))
    if (key?.trim()) await change({ type: "setKey", name, key: key.trim() });
}

/** Removes a table, and the keys that no other table names. */
export async function removeWithKeys(settings: Settings, path: Path): Promise<void> {
  const variables = NAMING_KEYS.flatMap((key) => valueAt(settings, [...path, key]) ?? []).map(String);
  const { values } = await change({ type: "configure", settings: [{ path, value: null }] });
  const named = new Set(JSON.stringify(values).split(/\W+/));
  for (const name of variables) if (!named.has(name)) await forgetKey(name).catch(complain);
}
