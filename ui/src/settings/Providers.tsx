import { useMutation } from "@tanstack/react-query";
import { KeyRound, Plus, Trash2 } from "lucide-react";
import { useState, type FormEvent, type ReactNode } from "react";
import { keepSettings, keys, refresh } from "../api/cache";
import { ask } from "../api/client";
import type { Provider, Settings } from "../api/generated";
import { Button } from "../components/Button";
import { Fact, Facts } from "../components/Facts";
import { announce, complain, Note } from "../components/feedback";
import { Field } from "../components/fields";
import { CommandMenu } from "../components/pickers";
import { useText } from "../i18n";
import { ProviderForm } from "./ProviderForm";

export function Providers({ settings }: { settings: Settings }): ReactNode {
  const t = useText();
  const [form, setForm] = useState<{ provider?: Provider } | null>(settings.providers.length === 0 ? {} : null);
  const resumption = useMutation({
    mutationFn: () => ask("listing", { type: "resumeBlocked" }),
    onSuccess: ({ total }) => {
      announce(t.settings.resumed(total));
      void refresh(keys.settings);
    },
    onError: complain,
  });
  if (form) {
    return (
      <ProviderForm settings={settings} provider={form.provider} onSaved={() => setForm(null)}>
        <Button look="quiet" onPress={() => setForm(null)}>
          {t.common.back}
        </Button>
      </ProviderForm>
    );
  }
  return (
    <>
      {settings.blocked > 0 && (
        <Note
          tone="warning"
          aside={
            <Button look="primary" isPending={resumption.isPending} onPress={() => resumption.mutate()}>
              {t.settings.resumeAll}
            </Button>
          }
        >
          {t.settings.blocked(settings.blocked)}
        </Note>
      )}
      <Facts>
        {(["primary", "fast", "fallback"] as const).map((role) => (
          <Fact key={role} name={t.settings.models[role]}>
            {settings.models[role] ?? t.settings.none}
          </Fact>
        ))}
      </Facts>
      <ul className="providers">
        {settings.providers.map((provider) => (
          <ProviderRow key={provider.name} provider={provider} onEdit={() => setForm({ provider })} />
        ))}
      </ul>
      <div>
        <Button icon={Plus} onPress={() => setForm({})}>
          {t.settings.add}
        </Button>
      </div>
    </>
  );
}

function ProviderRow({
  provider: { name, baseUrl, key: source },
  onEdit,
}: {
  provider: Provider;
  onEdit: () => void;
}): ReactNode {
  const t = useText();
  const [typed, setTyped] = useState<string | null>(null);
  const keying = useMutation({
    mutationFn: (key: string | null) =>
      ask("settings", key === null ? { type: "removeKey", name } : { type: "setKey", name, key }),
    onSuccess: (settings, key) => {
      keepSettings(settings);
      setTyped(null);
      announce(key === null ? t.settings.keyRemoved : t.settings.keySaved);
    },
  });
  const save = (event: FormEvent): void => {
    event.preventDefault();
    if (typed?.trim()) keying.mutate(typed.trim());
  };
  const commands = [
    { name: t.settings.replaceKey, icon: KeyRound, run: () => setTyped("") },
    { name: t.settings.removeKey, icon: Trash2, run: () => keying.mutate(null) },
  ];
  return (
    <li className="stack">
      <div className="provider">
        <div>
          <strong>{name}</strong>
          <div className="meta wrap">
            <span className="clip">{baseUrl}</span>
            <span>
              {source.type === "variable" ? t.settings.key.variable(source.name) : t.settings.key[source.type]}
            </span>
          </div>
        </div>
        {source.type === "keychain" && (
          <CommandMenu label={t.settings.keyOf(name)} icon={KeyRound} commands={commands} />
        )}
        <Button aria-label={t.settings.editOf(name)} onPress={onEdit}>
          {t.settings.edit}
        </Button>
      </div>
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
    </li>
  );
}
