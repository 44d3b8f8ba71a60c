import type { ReactNode } from "react";
import { keyHelp } from "../agents/parts";
import type { Settings } from "../api/generated";
import { Field, Segments } from "../components/fields";
import { Fold } from "../components/Fold";
import { announce } from "../components/toast";
import { useText } from "../i18n";
import { Form, Subpage } from "./forms";
import { saveWithKeys } from "./secrets";
import { Fields, useTable, type Column } from "./table";
import { refuse, valueAt } from "./values";

export const SERVICES = { search: ["web", "search"], images: ["images"] };
export type Service = keyof typeof SERVICES;

export const ENGINES = { brave: "Brave", tavily: "Tavily", searxng: "SearXNG" };
type Engine = keyof typeof ENGINES;

/** The service behind web search, or behind image generation. */
export function ServiceForm({
  settings,
  service,
  onDone,
}: {
  settings: Settings;
  service: Service;
  onDone: () => void;
}): ReactNode {
  const t = useText();
  const words = t.settings.web;
  const path = SERVICES[service];
  const table = useTable(settings, path);
  const isSearch = service === "search";
  const engine = (table.text({ key: "provider" }).toLowerCase() || "brave") as Engine;
  const needsAddress = isSearch && engine === "searxng";
  const model: Column = { key: "model", label: t.provider.model, hint: t.settings.example("gpt-image-1") };
  const address: Column = {
    key: "base_url",
    label: t.provider.address,
    hint: needsAddress
      ? t.settings.example("http://127.0.0.1:8888")
      : words.ownAddress(isSearch ? ENGINES[engine] : "OpenAI"),
  };
  const usualVariable = `${isSearch ? engine.toUpperCase() : "IMAGES"}_API_KEY`;
  const variable: Column = { key: "api_key_env", label: words.variable, hint: usualVariable };
  const command: Column = {
    key: "api_key_command",
    label: words.command,
    hint: t.settings.example("pass show service/key"),
  };
  const shown = isSearch ? [address] : [model, address];
  const choose = (chosen: Engine): void => {
    // One service's key must not go to another.
    for (const key of ["key", address.key, variable.key, command.key]) table.type(key, "");
    table.type("provider", chosen);
  };
  const leave = (): void => {
    table.discard();
    onDone();
  };
  const save = async (): Promise<void> => {
    if (!isSearch && !table.text(model).trim()) refuse(t.settings.bad.missing(model.label));
    const { key } = table.typed;
    const name = table.text(variable).trim() || usualVariable;
    // A command would be asked before the keychain.
    const inKeychain = [
      { path: [...path, variable.key], value: name },
      { path: [...path, command.key], value: null },
    ];
    const changes = [
      ...(isSearch ? [{ path: [...path, "provider"], value: engine }] : []),
      ...table.changes([...shown, variable, command]),
      ...(key?.trim() ? inKeychain : []),
    ];
    await saveWithKeys(changes, { [name]: key });
    announce(t.settings.saved);
    leave();
  };
  return (
    <Subpage title={words[service].label} onBack={onDone}>
      <Form save={save} onCancel={leave}>
        {isSearch && <Segments label={words.service} options={ENGINES} value={engine} onChange={choose} />}
        <Fields table={table} columns={shown} />
        <Field
          label={t.provider.key}
          type="password"
          hint={valueAt(settings, path) && table.text(variable) ? t.provider.keyKept : undefined}
          help={keyHelp(t, t.provider.keyHelp)}
          value={table.typed.key ?? ""}
          onChange={(key) => table.type("key", key)}
        />
        <Fold summary={words.elsewhere} startsOpen={table.text(command) !== ""}>
          <div className="pair even">
            <Fields table={table} columns={[variable, command]} />
          </div>
        </Fold>
      </Form>
    </Subpage>
  );
}
