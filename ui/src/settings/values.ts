// What config.toml holds, and how its values are shown in fields and read back from them.
import { Failure } from "../api/client";
import type { Settings } from "../api/generated";
import { readWhole } from "../components/limits";
import type { Text } from "../i18n";

export type Path = string[];

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function valueAt({ values }: Settings, path: Path): unknown {
  return path.reduce<unknown>(
    (table, key) => (isTable(table) && Object.hasOwn(table, key) ? table[key] : undefined),
    values,
  );
}

export function textAt(settings: Settings, path: Path): string {
  return String(valueAt(settings, path) ?? "");
}

/** The keys of a table. */
export function namesAt(settings: Settings, path: Path): string[] {
  const table = valueAt(settings, path);
  return isTable(table) ? Object.keys(table) : [];
}

export function refuse(cause: string): never {
  throw new Failure("invalid", cause);
}

export interface Codec {
  show: (value: unknown, t: Text) => string;
  /** Is given trimmed text that is not empty, and refuses what it cannot read. */
  read: (text: string, t: Text) => unknown;
  isLines?: boolean;
}

export function show(codec: Codec, value: unknown, t: Text): string {
  return value === undefined || value === null ? "" : codec.show(value, t);
}

/** An empty field removes its key, so that the default holds. */
export function read(codec: Codec, typed: string, t: Text): unknown {
  return typed.trim() ? codec.read(typed.trim(), t) : null;
}

export const linesOf = (text: string): string[] => text.split("\n").flatMap((line) => line.trim() || []);

export const WORDS: Codec = { show: String, read: (text) => text };

export const WHOLE: Codec = {
  // Not the locale's groups, some of which could not be read back.
  show: (value) => Number(value).toLocaleString("en-US"),
  read: (text, t) => readWhole(text) ?? refuse(t.settings.bad.whole),
};

export const DECIMAL: Codec = {
  show: String,
  read: (text, t) => {
    const digits = text.normalize("NFKC");
    return /^(\d+\.?\d*|\.\d+)$/.test(digits) ? Number(digits) : refuse(t.settings.bad.decimal);
  },
};

export const LINES: Codec = { isLines: true, show: (value) => [value].flat().join("\n"), read: linesOf };

const SECRET_NAME = /key|token|secret|password|authorization/i;

/** A table of texts, as lines of `NAME=value`. */
export const PAIRS: Codec = {
  isLines: true,
  show: (value) =>
    Object.entries(isTable(value) ? value : {})
      .map(([name, text]) => `${name}=${String(text)}`)
      .join("\n"),
  read: (text, t) =>
    Object.fromEntries(
      linesOf(text).map((line, place) => {
        const [, name, value = ""] = /^([^=:\s]+)\s*[=:]\s*(.*)$/.exec(line) ?? [];
        if (!name) return refuse(t.settings.bad.pair(place + 1));
        if (SECRET_NAME.test(name) && value && !value.includes("${")) return refuse(t.settings.bad.secret(name));
        return [name, value];
      }),
    ),
};
