import { useMutation } from "@tanstack/react-query";
import { KeyRound, Plus, Trash2 } from "lucide-react";
import { useState, type FormEvent, type ReactNode } from "react";
import { keys, refresh } from "../api/cache";
import { ask } from "../api/client";
import type { Provider, Settings } from "../api/generated";
import { Button, IconButton } from "../components/Button";
import { announce, complain, Note } from "../components/feedback";
import { Field } from "../components/fields";
import { CommandMenu } from "../components/pickers";
import { useText } from "../i18n";
import { ModelControl } from "./controls";
import { knownModels } from "./ModelBox";
import { ModelForm, pathOfModel } from "./ModelForm";
import { ConfirmRemoval, Group, KeyRow, Row, Subpage } from "./parts";
import { ProviderForm } from "./ProviderForm";
import { change } from "./saving";
import { removeWithKeys } from "./secrets";
import { valueAt } from "./values";

const ROLES = ["primary", "fast", "fallback"] as const;

export function Providers({ settings }: { settings: Settings }): ReactNode {
  const t = useText();
  const words = t.settings.providers;
  const [form, setForm] = useState<{ provider?: Provider; model?: string } | null>(null);
  const [doomed, setDoomed] = useState<Provider | null>(null);
  const back = (): void => setForm(null);
  if (form?.model) return <ModelForm settings={settings} model={form.model} onDone={back} />;
  if (form) {
    return (
      <Subpage title={form.provider?.name ?? words.add} onBack={back}>
        <ProviderForm settings={settings} provider={form.provider} onSaved={back} />
      </Subpage>
    );
  }
  const add = (
    <Button look={settings.providers.length > 0 ? "plain" : "primary"} icon={Plus} onPress={() => setForm({})}>
      {words.add}
    </Button>
  );
  // Limits are written under the provider's table, which one from the environment does not have.
  const described = knownModels(settings).filter((model) => valueAt(settings, pathOfModel(model).slice(0, 2)));
  return (
    <>
      <Group label={words.label} aside={add}>
        {settings.providers.length === 0 && <p className="empty">{words.empty}</p>}
        {settings.providers.map((provider) => (
          <ProviderRow
            key={provider.name}
            provider={provider}
            onEdit={() => setForm({ provider })}
            onRemove={valueAt(settings, ["providers", provider.name]) ? () => setDoomed(provider) : undefined}
          />
        ))}
      </Group>
      {settings.providers.length > 0 && (
        <Group label={words.models}>
          {ROLES.map((role) => (
            <KeyRow
              key={role}
              control={ModelControl}
              settings={settings}
              path={["models", role]}
              {...words.roles[role]}
              hint={(!valueAt(settings, ["models", role]) && settings.models[role]) || t.settings.none}
            />
          ))}
        </Group>
      )}
      {described.length > 0 && (
        <Group label={t.settings.model.label}>
          {described.map((model) => (
            <ModelRow key={model} settings={settings} model={model} onEdit={() => setForm({ model })} />
          ))}
        </Group>
      )}
      {doomed && (
        <ConfirmRemoval
          name={doomed.name}
          help={words.removeHelp}
          remove={() => remove(settings, doomed)}
          onClose={() => setDoomed(null)}
        />
      )}
    </>
  );
}

/** No other model takes the place of its own: that is the user's choice. */
function remove({ models }: Settings, { name, key }: Provider): Promise<void> {
  const roles = ROLES.filter((role) => models[role]?.startsWith(`${name}/`));
  const paths = [["providers", name], ...roles.map((role) => ["models", role])];
  return removeWithKeys(paths, () => (key.type === "keychain" ? [name] : []));
}

/** Offers to resume the items that a key or a setting stopped. */
export function Blocked({ count }: { count: number }): ReactNode {
  const t = useText();
  const resumption = useMutation({
    mutationFn: () => ask("listing", { type: "resumeBlocked" }),
    onSuccess: ({ total }) => {
      announce(t.settings.resumed(total));
      void refresh(keys.settings);
    },
    onError: complain,
  });
  const resume = (
    <Button look="primary" isPending={resumption.isPending} onPress={() => resumption.mutate()}>
      {t.settings.resumeAll}
    </Button>
  );
  return (
    count > 0 && (
      <Note tone="warning" aside={resume}>
        {t.settings.blocked(count)}
      </Note>
    )
  );
}

function ModelRow({ settings, model, onEdit }: { settings: Settings; model: string; onEdit: () => void }): ReactNode {
  const t = useText();
  const at = (...path: string[]): number => Number(valueAt(settings, [...pathOfModel(model), ...path]));
  const [tokens, input, output] = [at("context_window"), at("prices", "input"), at("prices", "output")];
  const facts = [
    tokens > 0 && t.settings.model.holds(t.format.compact(tokens)),
    input >= 0 ? t.settings.model.costs(t.format.dollars(input), t.format.dollars(output)) : t.settings.model.noPrices,
  ];
  return (
    <Row label={<span className="clip">{model}</span>} help={facts.filter(Boolean).join(" · ")}>
      <Button aria-label={t.settings.editOf(model)} onPress={onEdit}>
        {t.settings.edit}
      </Button>
    </Row>
  );
}

function ProviderRow({
  provider: { name, baseUrl, key: source },
  onEdit,
  onRemove,
}: {
  provider: Provider;
  onEdit: () => void;
  onRemove?: () => void;
}): ReactNode {
  const t = useText();
  const words = t.settings.providers;
  const [typed, setTyped] = useState<string | null>(null);
  const keying = useMutation({
    mutationFn: (key: string | null) =>
      change(key === null ? { type: "removeKey", name } : { type: "setKey", name, key }),
    onSuccess: (_, key) => {
      setTyped(null);
      announce(key === null ? words.keyRemoved : words.keySaved);
    },
  });
  const save = (event: FormEvent): void => {
    event.preventDefault();
    if (typed?.trim()) keying.mutate(typed.trim());
  };
  const commands = [
    { name: words.replaceKey, icon: KeyRound, run: () => setTyped("") },
    { name: words.removeKey, icon: Trash2, run: () => keying.mutate(null) },
  ];
  const below = (
    <>
      {typed !== null && (
        <form className="beside" onSubmit={save}>
          <Field autoFocus label={t.provider.key} type="password" value={typed} onChange={setTyped} />
          <Button onPress={() => setTyped(null)}>{t.common.cancel}</Button>
          <Button look="primary" type="submit" isPending={keying.isPending} isDisabled={!typed.trim()}>
            {t.common.save}
          </Button>
        </form>
      )}
      {keying.error && <Note tone="bad">{keying.error.message}</Note>}
    </>
  );
  const origin = source.type === "variable" ? words.key.variable(source.name) : words.key[source.type];
  return (
    <Row label={<bdi className="clip">{name}</bdi>} help={`${baseUrl} · ${origin}`} below={below}>
      {source.type === "keychain" && <CommandMenu label={words.keyOf(name)} icon={KeyRound} commands={commands} />}
      {onRemove && <IconButton label={t.common.remove(name)} icon={Trash2} onPress={onRemove} />}
      <Button aria-label={t.settings.editOf(name)} onPress={onEdit}>
        {t.settings.edit}
      </Button>
    </Row>
  );
}
