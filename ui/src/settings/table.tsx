// The fields of a table of config.toml whose keys are saved together.
import { useId, type ReactNode } from "react";
import { Failure } from "../api/client";
import type { Setting, Settings } from "../api/generated";
import { selected } from "../api/selection";
import { createDrafts } from "../components/drafts";
import { Field, GrowingText } from "../components/fields";
import { useText } from "../i18n";
import { keyOf } from "./saving";
import { read, refuse, show, valueAt, WORDS, type Codec, type Path } from "./values";

export interface Column {
  /** Within the table. A dot leads into an inner one. */
  key: string;
  label: string;
  hint?: string;
  help?: string;
  codec?: Codec;
}

/** They may hold keys, and stay in memory. */
const tableDrafts = createDrafts<Record<string, string>>({});

export interface Table {
  /** What was typed, else what is saved. */
  text: (column: Pick<Column, "key" | "codec">) => string;
  /** Also for what is no key of the table. */
  typed: Partial<Record<string, string>>;
  type: (key: string, text: string) => void;
  /** Only of the fields that were changed, so that the others stay as they are written. */
  changes: (columns: Column[], at?: Path) => Setting[];
  discard: () => void;
}

export function useTable(settings: Settings, path: Path): Table {
  const t = useText();
  const draft = keyOf(path);
  // A save may write to them after another Agent was selected.
  const drafts = tableDrafts.of(selected());
  const typed = drafts.use(draft);
  const saved: Table["text"] = ({ key, codec = WORDS }) =>
    show(codec, valueAt(settings, [...path, ...key.split(".")]), t);
  const text: Table["text"] = (column) => typed[column.key] ?? saved(column);
  const valueOf = (column: Column): unknown => {
    try {
      return read(column.codec ?? WORDS, text(column), t);
    } catch (thrown) {
      return refuse(t.settings.bad.field(column.label, Failure.of(thrown).message));
    }
  };
  return {
    text,
    typed,
    type: (key, more) => drafts.edit(draft, { [key]: more }),
    changes: (columns, at = path) =>
      columns
        .filter((column) => text(column) !== saved(column))
        .map((column) => ({ path: [...at, ...column.key.split(".")], value: valueOf(column) })),
    discard: () => drafts.discard(draft),
  };
}

export function LinesField({
  label,
  hint,
  help,
  isCode = true,
  rows = 2,
  value,
  onChange,
}: Omit<Column, "key"> & {
  isCode?: boolean;
  rows?: number;
  value: string;
  onChange: (text: string) => void;
}): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label className="label" htmlFor={id}>
        {label}
      </label>
      <GrowingText
        {...{ id, rows, value }}
        className={isCode ? "input lines code" : "input lines"}
        aria-describedby={help && `${id}-help`}
        placeholder={hint}
        spellCheck={!isCode}
        onChange={({ target }) => onChange(target.value)}
      />
      {help && (
        <span className="help" id={`${id}-help`}>
          {help}
        </span>
      )}
    </div>
  );
}

export function Fields({ table, columns }: { table: Table; columns: Column[] }): ReactNode {
  return columns.map(({ key, codec, ...words }) => {
    const Input = codec?.isLines ? LinesField : Field;
    return <Input key={key} {...words} value={table.text({ key, codec })} onChange={(text) => table.type(key, text)} />;
  });
}
