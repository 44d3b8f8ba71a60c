import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { ForgeSetting, Settings } from "../api/generated";
import { Button } from "../components/Button";
import { useText, type Text } from "../i18n";
import { ForgeForm } from "./ForgeForm";
import { ConfirmRemoval } from "./forms";
import { KeychainRow } from "./KeychainRow";
import { EditButton, Group, RemoveButton } from "./parts";
import { removeWithKeys } from "./secrets";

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
            <RemoveButton name={forge.name} onPress={() => setDoomed(forge.name)} />
            <EditButton name={forge.name} onPress={() => setForm({ forge })} />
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
  const { tokenOf, store, forget, token, stored, forgotten } = t.forges;
  const words = { menu: tokenOf(name), enter: store, remove: forget, field: token, saved: stored, removed: forgotten };
  return (
    <KeychainRow name={name} help={help} usesKeychain={takesToken} words={words}>
      {children}
    </KeychainRow>
  );
}
