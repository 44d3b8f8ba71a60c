import type { ReactNode } from "react";
import { keyHelp } from "../agents/parts";
import type { ForgeSetting, Settings } from "../api/generated";
import { Field, Segments } from "../components/fields";
import { Fold } from "../components/Fold";
import { announce } from "../components/toast";
import { useText } from "../i18n";
import { Form, Subpage } from "./forms";
import { saveWithKeys } from "./secrets";
import { Fields, useTable, type Column } from "./table";
import { refuse } from "./values";

interface Props {
  settings: Settings;
  /** Left out, one is added. */
  forge?: ForgeSetting;
  onDone: () => void;
}

export function ForgeForm({ settings, forge, onDone }: Props): ReactNode {
  const t = useText();
  const words = t.forges;
  const table = useTable(settings, ["forges", forge?.name ?? ""]);
  const kind = (table.typed.kind ?? forge?.kind ?? "github") as ForgeSetting["kind"];
  const address: Column = {
    key: "base_url",
    label: words.address,
    hint: t.settings.example("https://git.example.com"),
  };
  const elsewhere: Column[] = [
    { key: "token_env", label: words.variable, hint: t.settings.example("WORK_TOKEN") },
    { key: "token_command", label: words.command, hint: t.settings.example("pass show forge/work") },
  ];
  const leave = (): void => {
    table.discard();
    onDone();
  };
  const save = async (): Promise<void> => {
    const name = forge?.name ?? table.typed.name?.trim() ?? "";
    const { token, added } = table.typed;
    const isIn = (all: { name: string }[]): boolean => all.some((one) => one.name === name);
    if (!name) refuse(t.settings.bad.missing(words.name));
    if (!table.text(address).trim()) refuse(t.settings.bad.missing(words.address));
    // The token would take the place of that provider's key.
    if (isIn(settings.providers) && (!forge || token?.trim())) refuse(words.taken(name));
    if (!forge && added !== name && isIn(settings.forges)) refuse(words.taken(name));
    const path = ["forges", name];
    const changes = [
      ...(kind === forge?.kind ? [] : [{ path: [...path, "kind"], value: kind }]),
      ...table.changes([address, ...elsewhere], path),
    ];
    // If the keychain refuses, a second try finds the name in use by this very forge.
    await saveWithKeys(changes, { [name]: token }, () => table.type("added", name));
    announce(t.settings.saved);
    leave();
  };
  return (
    <Subpage title={forge?.name ?? words.add} onBack={onDone}>
      <Form save={save} onCancel={leave}>
        {!forge && (
          <Field
            label={words.name}
            hint={t.settings.example("work")}
            value={table.typed.name ?? ""}
            onChange={(name) => table.type("name", name)}
          />
        )}
        <Segments label={words.kind} options={words.kinds} value={kind} onChange={(id) => table.type("kind", id)} />
        <Fields table={table} columns={[address]} />
        <Field
          label={words.token}
          type="password"
          hint={forge && words.tokenKept}
          help={keyHelp(t, words.tokenHelp)}
          value={table.typed.token ?? ""}
          onChange={(token) => table.type("token", token)}
        />
        <Fold summary={words.elsewhere} startsOpen={elsewhere.some((column) => table.text(column) !== "")}>
          <div className="field">
            <div className="pair even">
              <Fields table={table} columns={elsewhere} />
            </div>
            <p className="help">{words.elsewhereHelp}</p>
          </div>
        </Fold>
      </Form>
    </Subpage>
  );
}
