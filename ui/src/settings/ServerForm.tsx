import type { ReactNode } from "react";
import { keyHelp } from "../agents/parts";
import type { Settings } from "../api/generated";
import { Field, Segments } from "../components/fields";
import { Fold } from "../components/Fold";
import { announce } from "../components/toast";
import { useText, type Text } from "../i18n";
import { Form, Subpage } from "./forms";
import { saveWithKeys } from "./secrets";
import { Fields, useTable, type Column } from "./table";
import { LINES, linesOf, namesAt, PAIRS, refuse, WHOLE } from "./values";

type Kind = "command" | "url";

/** The first is what the kind cannot do without. */
function columnsOf({ settings: { mcp, example } }: Text): Record<Kind, { main: Column[]; more: Column[] }> {
  return {
    command: {
      main: [
        { key: "command", ...mcp.command, hint: example("npx") },
        { key: "args", ...mcp.args, hint: example("some-mcp-server"), codec: LINES },
        { key: "pass_env", ...mcp.secrets, hint: example("ISSUES_TOKEN"), codec: LINES },
      ],
      more: [
        { key: "env", ...mcp.env, hint: example("REGION=eu"), codec: PAIRS },
        { key: "cwd", label: mcp.folder, hint: "~" },
      ],
    },
    url: {
      main: [{ key: "url", label: mcp.address, hint: example("https://docs.example/mcp") }],
      more: [
        { key: "bearer_token_env", label: mcp.tokenVariable },
        { key: "headers", ...mcp.headers, hint: example("X-Team=core"), codec: PAIRS },
      ],
    },
  };
}

/** A variable for the server's token that nothing in config.toml names yet. */
function freshVariable({ values }: Settings, server: string): string {
  const taken = JSON.stringify(values);
  const stem = ["MCP", ...(server.toUpperCase().match(/[A-Z\d]+/g) ?? []), "TOKEN"].join("_");
  for (let n = 1; ; n++) {
    const name = n === 1 ? stem : `${stem}_${n}`;
    if (!taken.includes(name)) return name;
  }
}

/** An MCP server: the one called `saved`, or a new one. */
export function ServerForm({
  settings,
  saved,
  onDone,
}: {
  settings: Settings;
  saved: string | null;
  onDone: () => void;
}): ReactNode {
  const t = useText();
  const words = t.settings.mcp;
  const table = useTable(settings, ["mcp", saved ?? ""]);
  const { typed } = table;
  const kind = (typed.kind ?? (table.text({ key: "url" }) ? "url" : "command")) as Kind;
  const columns = columnsOf(t);
  const { main, more } = columns[kind];
  const tools: Column = { key: "tools", ...words.tools, codec: LINES };
  const timeouts: Column[] = [
    { key: "connect_timeout", label: words.connectTimeout, hint: "30", codec: WHOLE },
    { key: "call_timeout", label: words.callTimeout, hint: "300", codec: WHOLE },
  ];
  const secrets = kind === "command" ? [...new Set(linesOf(table.text({ key: "pass_env", codec: LINES })))] : [];
  const leave = (): void => {
    table.discard();
    onDone();
  };
  const save = async (): Promise<void> => {
    const name = saved ?? (typed.name?.trim() || refuse(t.settings.bad.name));
    if (saved === null && typed.written !== name && namesAt(settings, ["mcp"]).includes(name))
      refuse(words.taken(name));
    if (!table.text({ key: kind }).trim()) refuse(t.settings.bad.missing(main[0]?.label ?? kind));
    const path = ["mcp", name];
    const other = columns[kind === "url" ? "command" : "url"];
    const token = kind === "url" ? typed.token?.trim() : undefined;
    const variable = table.text({ key: "bearer_token_env" }).trim() || freshVariable(settings, name);
    const changes = [
      ...[...other.main, ...other.more].map(({ key }) => ({ path: [...path, key], value: null })),
      ...table.changes([...main, ...more, tools, ...timeouts], path),
      ...(token ? [{ path: [...path, "bearer_token_env"], value: variable }] : []),
    ];
    const keys = token ? { [variable]: token } : Object.fromEntries(secrets.map((one) => [one, typed[`key/${one}`]]));
    await saveWithKeys(changes, keys, () => {
      // If the keychain refuses, the next try is to the same server.
      table.type("written", name);
      if (token) table.type("bearer_token_env", variable);
    });
    announce(t.settings.saved);
    leave();
  };
  const secret = (key: string, label: string, isKept: boolean): ReactNode => (
    <Field
      key={key}
      label={label}
      type="password"
      hint={isKept ? t.provider.keyKept : t.common.optional}
      help={keyHelp(t, t.provider.keyHelp)}
      value={typed[key] ?? ""}
      onChange={(text) => table.type(key, text)}
    />
  );
  return (
    <Subpage title={saved ?? words.add} onBack={onDone}>
      <Form save={save} onCancel={leave}>
        {saved === null && (
          <Field label={t.provider.name} value={typed.name ?? ""} onChange={(name) => table.type("name", name)} />
        )}
        <Segments label={words.kind} options={words.kinds} value={kind} onChange={(id) => table.type("kind", id)} />
        <Fields table={table} columns={main} />
        {kind === "url" && secret("token", words.token, table.text({ key: "bearer_token_env" }) !== "")}
        {secrets.map((name) => secret(`key/${name}`, words.secretOf(name), saved !== null))}
        <Fold summary={words.more}>
          <div className="stack">
            <Fields table={table} columns={[...more, tools]} />
            <div className="pair even">
              <Fields table={table} columns={timeouts} />
            </div>
          </div>
        </Fold>
      </Form>
    </Subpage>
  );
}
