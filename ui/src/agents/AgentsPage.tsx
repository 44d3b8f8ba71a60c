import { Copy, Plus } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { useAgents } from "../api/agents";
import { reconnect, type AgentRow } from "../api/client";
import type { Settings } from "../api/generated";
import { selected } from "../api/selection";
import { Button, IconButton } from "../components/Button";
import { Note } from "../components/feedback";
import { complain, copy } from "../components/toast";
import { useText } from "../i18n";
import { ConfirmRemoval } from "../settings/forms";
import { EditButton, Group, RemoveButton, Row } from "../settings/parts";
import { changeOn } from "../settings/saving";
import { AgentForm } from "./AgentForm";
import { TryButton } from "./link";
import { Dot, idOf, nameOf, stateOf } from "./parts";
import { switchTo } from "./switching";

const INSTALL = "cargo install --locked --path crates/cli";

async function remove(name: string): Promise<void> {
  await changeOn(null, { type: "configure", settings: [{ path: ["agents", name], value: null }] });
  if (selected() === name) switchTo(null, { type: "settings", tab: "agents" });
}

/** The `settings` are the local Agent's, whichever is selected. */
export function AgentsPage({ settings }: { settings: Settings }): ReactNode {
  const t = useText();
  const words = t.agents;
  const rows = useAgents((agents) => agents.rows);
  const [form, setForm] = useState<{ name: string | null } | null>(null);
  const [doomed, setDoomed] = useState<string | null>(null);
  // config.toml may have been edited by hand.
  useEffect(() => void reconnect(null).catch(complain), []);
  if (form) return <AgentForm settings={settings} saved={form.name} onDone={() => setForm(null)} />;
  const add = (
    <Button icon={Plus} onPress={() => setForm({ name: null })}>
      {words.add}
    </Button>
  );
  return (
    <>
      <Group label={words.all} help={words.help} aside={add}>
        {rows.map((row) => {
          const { name } = row;
          return (
            <Listed key={idOf(name)} row={row}>
              {name !== null && (
                <>
                  <RemoveButton name={name} onPress={() => setDoomed(name)} />
                  {row.state === "offline" && <TryButton agent={name} />}
                  <EditButton name={name} onPress={() => setForm({ name })} />
                </>
              )}
            </Listed>
          );
        })}
      </Group>
      <Group {...words.install.group}>
        <ol className="install-steps soft">
          <li>
            {words.install.program}
            <span className="copyable">
              <code>{INSTALL}</code>
              <IconButton label={t.common.copy} icon={Copy} onPress={() => copy(INSTALL)} />
            </span>
          </li>
          <li>{words.install.login}</li>
          <li>{words.install.path}</li>
        </ol>
      </Group>
      {doomed !== null && (
        <ConfirmRemoval
          agent={null}
          name={doomed}
          help={words.removeHelp}
          remove={() => remove(doomed)}
          onClose={() => setDoomed(null)}
        />
      )}
    </>
  );
}

function Listed({ row, children }: { row: AgentRow; children: ReactNode }): ReactNode {
  const t = useText();
  const { name, ssh, status, problem, needsPerson } = row;
  const facts = [stateOf(t, row), ssh && `ssh ${ssh}`, status && t.agents.release(status.version)];
  const label = (
    <>
      <Dot row={row} />
      <span className="clip">{nameOf(t, name)}</span>
    </>
  );
  const below = problem && (
    <Note tone="warning">
      <span className="link-problem">{problem}</span>
      {name !== null && <p className="soft">{needsPerson ? t.agents.needsYou : t.agents.retries}</p>}
    </Note>
  );
  return (
    <Row label={label} help={facts.filter(Boolean).join(" · ")} below={below}>
      {children}
    </Row>
  );
}
