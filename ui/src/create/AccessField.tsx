import type { ReactNode } from "react";
import type { Access } from "../api/generated";
import { Segments } from "../components/fields";
import { useText } from "../i18n";

export function AccessField({ value, onChange }: { value: Access; onChange: (access: Access) => void }): ReactNode {
  const t = useText();
  return (
    <div className="field">
      <Segments label={t.create.access} options={t.create.accesses} value={value} onChange={onChange} />
      <p className={value === "full" ? "help tone-warning" : "help"}>{t.create.accessHelp[value]}</p>
    </div>
  );
}
