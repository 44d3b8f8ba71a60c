import { ListChecks, Plus, Terminal, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button as AriaButton } from "react-aria-components";
import type { Suggestion } from "../api/generated";
import { Button, IconButton } from "../components/Button";
import { Field } from "../components/fields";
import { useText } from "../i18n";
import type { Row } from "./draft";

interface Props {
  rows: Row[];
  suggestions: Suggestion[];
  onChange: (rows: Row[]) => void;
}

export function CriteriaFields({ rows, suggestions, onChange }: Props): ReactNode {
  const t = useText();
  const [added, setAdded] = useState<string | null>(null);
  const add = (kind: Row["kind"]): void => {
    const key = crypto.randomUUID();
    setAdded(key);
    onChange([...rows, { key, kind, text: "" }]);
  };
  const accept = (text: string): void => {
    const row: Row = { key: crypto.randomUUID(), kind: "check", text, isSuggested: true };
    const free = rows.findIndex((one) => one.kind === "check" && !one.text.trim());
    setAdded(row.key);
    onChange(free < 0 ? [...rows, row] : rows.with(free, row));
  };
  const offered = suggestions.filter(({ command }) => rows.every(({ text }) => text.trim() !== command));
  const keepsGoal = rows.some(({ isSuggested, text }) => isSuggested && text.trim());
  return (
    <div className="field" role="group" aria-label={t.create.criteria}>
      <span className="label">{t.create.criteria}</span>
      {rows.map((row, place) => {
        const name = t.create[row.kind](place + 1);
        return (
          <div key={row.key} className="criterion-field">
            {row.kind === "check" ? <Terminal /> : <ListChecks />}
            <Field
              aria-label={name}
              hint={t.create[`${row.kind}Hint`]}
              isCode={row.kind === "check"}
              autoFocus={row.key === added}
              value={row.text}
              onChange={(text) =>
                onChange(rows.with(place, { ...row, text, isSuggested: text ? row.isSuggested : undefined }))
              }
            />
            <IconButton label={t.common.remove(name)} icon={X} onPress={() => onChange(rows.toSpliced(place, 1))} />
          </div>
        );
      })}
      {offered.length > 0 && (
        <div className="buttons suggestions">
          <span className="help">{t.create.suggested}</span>
          {offered.map(({ command, source }) => (
            <AriaButton
              key={command}
              className="chip"
              aria-label={t.create.accept(command, source)}
              onPress={() => accept(command)}
            >
              <Plus />
              <code className="clip" title={command}>
                {command}
              </code>
              <span className="faint clip">{t.create.from(source)}</span>
            </AriaButton>
          ))}
        </div>
      )}
      <div className="buttons">
        <Button look="quiet" icon={Plus} onPress={() => add("check")}>
          {t.create.addCheck}
        </Button>
        <Button look="quiet" icon={Plus} onPress={() => add("criterion")}>
          {t.create.addCriterion}
        </Button>
      </div>
      <p className="help">
        {t.create.repeatNote} {keepsGoal ? t.create.goalKept : t.create.goalStandsIn}
      </p>
    </div>
  );
}
