import { useMutation } from "@tanstack/react-query";
import { KeyRound, Plus, Trash2 } from "lucide-react";
import { useState, type FormEvent, type ReactNode } from "react";
import type { ForgeSetting, Settings } from "../api/generated";
import { Button, IconButton } from "../components/Button";
import { announce, Note } from "../components/feedback";
import { Field } from "../components/fields";
import { CommandMenu } from "../components/pickers";
import { useText, type Text } from "../i18n";
import { ConfirmRemoval, Group, Row } from "../settings/parts";
import { change } from "../settings/saving";
import { removeWithKeys } from "../settings/secrets";
import { ForgeForm } from "./ForgeForm";

const PUBLIC = { "github.com": "github", "gitlab.com": "gitlab", "codeberg.org": "gitea" } as const;

function sourceOf(t: Text, { kind, token }: Pick<ForgeSetting, "kind" | "token">): string {
  if (token.type === "variable") return t.forges.source.variable(token.name);
  return token.type === "keychain" && kind === "github" ? t.forges.orGh : t.forges.source[token.type];
}

export function Forges({ settings }: { settings: Settings }): ReactNode {
  const t = useText();
  const [form, setForm] = useState<{ forge?: ForgeSetting } | null>(null);
  const [doomed, setDoomed] = useState<string | null>(null);
  if (form) return <ForgeForm settings={settings} forge={form.forge} onDone={() => setForm(null)} />;
  // The keychain has one entry for a name, and that of a provider must not be touched from here.
  const ownsKey = (name: string): boolean => !settings.providers.some((provider) => provider.name === name);
  const remove = (name: string): Promise<void> =>
    removeWithKeys([["forges", name]], () => (ownsKey(name) ? [name] : []));
  const add = (
    <Button icon={Plus} onPress={() => setForm({})}>
      {t.forges.add}
    </Button>
  );
  const hosts = Object.entries(PUBLIC).filter(([host]) => !settings.forges.some(({ name }) => name === host));
  return (
    <>
      <Group label={t.forges.known} help={t.forges.knownHelp}>
        {hosts.map(([name, kind]) => (
          <ForgeRow
            key={name}
            name={name}
            help={sourceOf(t, { kind, token: { type: "keychain" } })}
            takesToken={ownsKey(name)}
          />
        ))}
      </Group>
      <Group label={t.forges.own} help={t.forges.ownHelp} aside={add}>
        {settings.forges.length === 0 && <p className="empty">{t.forges.none}</p>}
        {settings.forges.map((forge) => (
          <ForgeRow
            key={forge.name}
            name={forge.name}
            help={`${forge.baseUrl} · ${sourceOf(t, forge)}`}
            takesToken={forge.token.type !== "command" && ownsKey(forge.name)}
          >
            <IconButton label={t.common.remove(forge.name)} icon={Trash2} onPress={() => setDoomed(forge.name)} />
            <Button aria-label={t.settings.editOf(forge.name)} onPress={() => setForm({ forge })}>
              {t.settings.edit}
            </Button>
          </ForgeRow>
        ))}
      </Group>
      {doomed !== null && (
        <ConfirmRemoval
          name={doomed}
          help={t.forges.removeHelp}
          remove={() => remove(doomed)}
          onClose={() => setDoomed(null)}
        />
      )}
    </>
  );
}

interface RowProps {
  name: string;
  help: string;
  takesToken: boolean;
  children?: ReactNode;
}

function ForgeRow({ name, help, takesToken, children }: RowProps): ReactNode {
  const t = useText();
  const [typed, setTyped] = useState<string | null>(null);
  const keying = useMutation({
    mutationFn: (key: string | null) =>
      change(key === null ? { type: "removeKey", name } : { type: "setKey", name, key }),
    onSuccess: (_, key) => {
      setTyped(null);
      announce(key === null ? t.forges.forgotten : t.forges.stored);
    },
  });
  const save = (event: FormEvent): void => {
    event.preventDefault();
    if (typed?.trim()) keying.mutate(typed.trim());
  };
  const commands = [
    { name: t.forges.store, icon: KeyRound, run: () => setTyped("") },
    { name: t.forges.forget, icon: Trash2, run: () => keying.mutate(null) },
  ];
  const below = (
    <>
      {typed !== null && (
        <form className="beside" onSubmit={save}>
          <Field autoFocus label={t.forges.token} type="password" value={typed} onChange={setTyped} />
          <Button onPress={() => setTyped(null)}>{t.common.cancel}</Button>
          <Button look="primary" type="submit" isPending={keying.isPending} isDisabled={!typed.trim()}>
            {t.common.save}
          </Button>
        </form>
      )}
      {keying.error && <Note tone="bad">{keying.error.message}</Note>}
    </>
  );
  return (
    <Row label={<bdi className="clip">{name}</bdi>} help={help} below={below}>
      {takesToken && <CommandMenu label={t.forges.tokenOf(name)} icon={KeyRound} commands={commands} />}
      {children}
    </Row>
  );
}
