import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Provider, Settings } from "../api/generated";
import { Button } from "../components/Button";
import { useText } from "../i18n";
import { ModelControl } from "./controls";
import { ConfirmRemoval, Subpage } from "./forms";
import { KeychainRow } from "./KeychainRow";
import { knownModels } from "./ModelBox";
import { ModelForm, pathOfModel } from "./ModelForm";
import { EditButton, Group, KeyRow, RemoveButton, Row } from "./parts";
import { ProviderForm } from "./ProviderForm";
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
      <EditButton name={model} onPress={onEdit} />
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
  const origin = source.type === "variable" ? words.key.variable(source.name) : words.key[source.type];
  return (
    <KeychainRow
      name={name}
      help={`${baseUrl} · ${origin}`}
      usesKeychain={source.type === "keychain"}
      words={{
        menu: words.keyOf(name),
        enter: words.replaceKey,
        remove: words.removeKey,
        field: t.provider.key,
        saved: words.keySaved,
        removed: words.keyRemoved,
      }}
    >
      {onRemove && <RemoveButton name={name} onPress={onRemove} />}
      <EditButton name={name} onPress={onEdit} />
    </KeychainRow>
  );
}
