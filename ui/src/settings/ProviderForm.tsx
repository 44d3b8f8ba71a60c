import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { keyHelp } from "../agents/parts";
import { ask } from "../api/client";
import type { Connection, ModelChoice, Protocol, Provider, Settings } from "../api/generated";
import { selected } from "../api/selection";
import { Button } from "../components/Button";
import { createDrafts } from "../components/drafts";
import { Note } from "../components/feedback";
import { Field, Segments, Switch } from "../components/fields";
import { Picker, Suggest } from "../components/pickers";
import { useText } from "../i18n";
import { knownModels } from "./ModelBox";
import { change } from "./saving";

const PROTOCOLS: { id: Protocol; name: string }[] = [
  { id: "openai-chat", name: "Chat Completions" },
  { id: "openai-responses", name: "OpenAI Responses" },
  { id: "anthropic", name: "Anthropic Messages" },
];
const OTHER = "other provider";

interface Typed extends Connection {
  key: string;
  keyCommand: string;
  model: string;
}

/** One for each provider, so that a key never goes to another's address. They hold keys, and stay in memory. */
const drafts = createDrafts<Partial<Typed>>({});

interface Props {
  settings: Settings;
  /** The saved provider that is being edited. */
  provider?: Provider;
  onSaved: () => void;
  /** More buttons. */
  children?: ReactNode;
}

export function ProviderForm(props: Props): ReactNode {
  const t = useText();
  const { settings, provider } = props;
  const [choice, setChoice] = useState(provider?.name ?? settings.presets[0]?.name ?? OTHER);
  const options = {
    ...Object.fromEntries(settings.presets.map(({ name, label }) => [name, label])),
    [OTHER]: t.provider.other,
  };
  return (
    <div className="stack provider-form">
      {!provider && (
        <Segments<string> look="tiles" label={t.provider.label} options={options} value={choice} onChange={setChoice} />
      )}
      <ConnectionFields key={choice} choice={choice} {...props} />
    </div>
  );
}

function ConnectionFields({ choice, settings, onSaved, children }: Props & { choice: string }): ReactNode {
  const t = useText();
  const preset = settings.presets.find(({ name }) => name === choice);
  const saved = settings.providers.find(({ name }) => name === choice);
  const { primary } = settings.models;
  const inUse = knownModels(settings).find((model) => model.startsWith(`${choice}/`));
  const typed: Typed = {
    name: choice === OTHER ? "" : choice,
    protocol: saved?.protocol ?? preset?.protocol ?? "openai-chat",
    baseUrl: saved?.baseUrl ?? preset?.baseUrl ?? "",
    key: "",
    keyCommand: "",
    model: inUse?.slice(choice.length + 1) ?? preset?.defaultModel ?? "",
    ...drafts.use(choice),
  };
  const connection: Connection = {
    name: typed.name.trim(),
    protocol: typed.protocol,
    baseUrl: typed.baseUrl.trim(),
    key: typed.key.trim() || undefined,
    keyCommand: typed.keyCommand.trim() || undefined,
  };
  const [listed, setListed] = useState<ModelChoice[]>([]);
  const model = listed.find(({ id }) => id === typed.model.trim()) ?? { id: typed.model.trim() };

  const hasOtherPrimary = primary !== null && !primary.startsWith(`${connection.name}/`);
  const [takesOver, setTakesOver] = useState(false);
  const keepsPrimary = hasOtherPrimary && !takesOver;

  // A server seldom has a keychain.
  const [lacksKeychain, setLacksKeychain] = useState(false);
  const takesCommand = lacksKeychain || selected() !== null || saved?.key.type === "command" || typed.keyCommand !== "";

  const attempt = useMutation({
    onError: ({ code }) => code === "keychain" && setLacksKeychain(true),
    mutationFn: async (what: "list" | "test" | "save"): Promise<{ tone: "good" | "warning"; text: string } | null> => {
      if (what === "list") {
        const models = await ask("models", { type: "listModels", connection });
        setListed(models);
        if (!drafts.read(choice).model && !model.id && models[0]) drafts.edit(choice, { model: models[0].id });
        return { tone: models.length > 0 ? "good" : "warning", text: t.provider.listed(models.length) };
      }
      if (!connection.name || !connection.baseUrl || !model.id) return { tone: "warning", text: t.provider.incomplete };
      if (what === "test") {
        const { calledTool, millis } = await ask("testReport", { type: "testConnection", connection, model });
        return calledTool
          ? { tone: "good", text: t.provider.works(t.format.duration(millis)) }
          : { tone: "warning", text: t.provider.noTool };
      }
      await change({ type: "saveProvider", connection, model, keepPrimary: keepsPrimary });
      drafts.discard(choice);
      onSaved();
      return null;
    },
  });
  const edit = (edits: Partial<Typed>): void => {
    drafts.edit(choice, edits);
    // A verdict on other values would mislead.
    attempt.reset();
  };
  const press = (what: "list" | "test" | "save"): { isPending: boolean; onPress: () => void } => ({
    isPending: attempt.isPending && attempt.variables === what,
    onPress: () => attempt.mutate(what),
  });
  return (
    <>
      {!preset && (
        <div className="pair even">
          <Field
            label={t.provider.name}
            isReadOnly={saved !== undefined}
            value={typed.name}
            onChange={(name) => edit({ name })}
          />
          <Picker
            label={t.provider.protocol}
            options={PROTOCOLS}
            value={typed.protocol}
            onChange={(protocol) => edit({ protocol })}
          />
        </div>
      )}
      <Field
        label={t.provider.address}
        hint="http://127.0.0.1:8080/v1"
        value={typed.baseUrl}
        onChange={(baseUrl) => edit({ baseUrl })}
      />
      <Field
        label={t.provider.key}
        type="password"
        hint={saved ? t.provider.keyKept : preset?.needsKey ? undefined : t.common.optional}
        help={keyHelp(t, t.provider.keyHelp)}
        value={typed.key}
        onChange={(key) => edit({ key, keyCommand: "" })}
      />
      {takesCommand && (
        <Field
          isCode
          {...t.provider.keyCommand}
          value={typed.keyCommand}
          onChange={(keyCommand) => edit({ keyCommand, key: "" })}
        />
      )}
      <Suggest
        label={t.provider.model}
        hint={t.provider.modelHint}
        suggestions={listed.map(({ id }) => id)}
        value={typed.model}
        onChange={(id) => edit({ model: id })}
      >
        <Button {...press("list")}>{t.provider.list}</Button>
      </Suggest>
      {!saved && !preset?.needsKey && !model.contextWindow && <p className="help">{t.provider.smallWindow}</p>}
      {hasOtherPrimary && (
        <Switch
          label={t.provider.takeOver}
          help={t.provider.inPlaceOf(primary)}
          isOn={takesOver}
          onChange={setTakesOver}
        />
      )}
      {attempt.error && <Note tone="bad">{attempt.error.message}</Note>}
      {attempt.data && <Note tone={attempt.data.tone}>{attempt.data.text}</Note>}
      <div className="buttons last">
        {children}
        <Button {...press("test")}>{t.provider.test}</Button>
        <Button look="primary" {...press("save")}>
          {keepsPrimary ? t.common.save : t.provider.save}
        </Button>
      </div>
    </>
  );
}
