import { ListChecks, Plus, Terminal, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, IconButton } from "../components/Button";
import { Field } from "../components/fields";
import { useText } from "../i18n";
import type { Row } from "./draft";

export function CriteriaFields({ rows, onChange }: { rows: Row[]; onChange: (rows: Row[]) => void }): ReactNode {
  const t = useText();
  const [added, setAdded] = useState<string | null>(null);
  const add = (kind: Row["kind"]): void => {
    const key = crypto.randomUUID();
    setAdded(key);
    onChange([...rows, { key, kind, text: "" }]);
  };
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
              onChange={(text) => onChange(rows.with(place, { ...row, text }))}
            />
            <IconButton label={t.common.remove(name)} icon={X} onPress={() => onChange(rows.toSpliced(place, 1))} />
          </div>
        );
      })}
      <div className="buttons">
        <Button look="quiet" icon={Plus} onPress={() => add("check")}>
          {t.create.addCheck}
        </Button>
        <Button look="quiet" icon={Plus} onPress={() => add("criterion")}>
          {t.create.addCriterion}
        </Button>
      </div>
      <p className="help">{t.create.repeatNote}</p>
    </div>
  );
}
