import type { ReactNode } from "react";
import type { LimitChanges, Limits } from "../api/generated";
import { useText, type Text } from "../i18n";
import { Field } from "./fields";

export const LIMITS: (keyof Limits)[] = ["requests", "tokens", "runRequests", "attempts", "failures"];

export type TypedLimits = Partial<Record<keyof Limits, string>>;

/** A whole number above 0 as people type it: in groups of three, or in full-width digits. */
export function readWhole(typed: string): number | null {
  const text = typed.normalize("NFKC").trim();
  const value = /^(\d+|\d{1,3}([, _]\d{3})+)$/.test(text) ? Number(text.replace(/\D/g, "")) : 0;
  return value >= 1 && Number.isSafeInteger(value) ? value : null;
}

/** An empty field is left out. */
export function readLimits(t: Text, typed: TypedLimits): { limits: LimitChanges; problem: string | null } {
  const limits: LimitChanges = {};
  for (const name of LIMITS) {
    const text = typed[name] ?? "";
    if (!text.trim()) continue;
    const value = readWhole(text);
    if (value === null) return { limits, problem: t.create.badLimit(t.limits[name]) };
    limits[name] = value;
  }
  return { limits, problem: null };
}

interface Props {
  typed: TypedLimits;
  hint: (name: keyof Limits) => string;
  onChange: (typed: TypedLimits) => void;
}

export function LimitFields({ typed, hint, onChange }: Props): ReactNode {
  const t = useText();
  return (
    <div className="limit-fields">
      {LIMITS.map((name) => (
        <Field
          key={name}
          label={t.limits[name]}
          inputMode="numeric"
          hint={hint(name)}
          value={typed[name] ?? ""}
          onChange={(value) => onChange({ ...typed, [name]: value })}
        />
      ))}
    </div>
  );
}
