import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { testAgent } from "../api/client";
import type { Settings } from "../api/generated";
import { held } from "../api/selection";
import { Button } from "../components/Button";
import { Note } from "../components/feedback";
import { Field } from "../components/fields";
import { announce } from "../components/toast";
import { useText } from "../i18n";
import { Form, Subpage } from "../settings/forms";
import { changeOn } from "../settings/saving";
import { Fields, useTable, type Column } from "../settings/table";
import { LINES, linesOf, namesAt, refuse } from "../settings/values";

interface Props {
  /** The local Agent's. */
  settings: Settings;
  /** The name of the one that is being edited. */
  saved: string | null;
  onDone: () => void;
}

export function AgentForm({ settings, saved, onDone }: Props): ReactNode {
  const t = useText();
  const words = t.agents.form;
  const table = useTable(settings, ["agents", saved ?? ""]);
  const host: Column = { key: "ssh", ...words.host, hint: "me@build.example.com" };
  const args: Column = { key: "ssh_args", ...words.args, hint: "-p\n2222", codec: LINES };
  const program: Column = { key: "program", ...words.program, hint: "workcenter" };
  const remote = {
    ssh: table.text(host).trim(),
    ssh_args: linesOf(table.text(args)),
    program: table.text(program).trim() || null,
  };
  const demandHost = (): void => void (remote.ssh || refuse(t.settings.bad.missing(host.label)));
  const test = useMutation({
    mutationFn: (tested: typeof remote) => {
      demandHost();
      return testAgent(tested);
    },
  });
  const leave = (): void => {
    table.discard();
    onDone();
  };
  const save = async (): Promise<void> => {
    test.reset();
    const name = saved ?? (table.typed.name?.trim() || refuse(t.settings.bad.name));
    if (saved === null && namesAt(settings, ["agents"]).includes(name)) refuse(words.taken(name));
    demandHost();
    const changes = table.changes([host, args, program], ["agents", name]);
    if (changes.length > 0) await held(changeOn(null, { type: "configure", settings: changes }));
    announce(t.settings.saved);
    leave();
  };
  // A verdict on other values would mislead.
  const isCurrent = JSON.stringify(test.variables) === JSON.stringify(remote);
  const verdict = isCurrent && (
    <>
      {test.error && (
        <Note tone="bad">
          <span className="link-problem">{test.error.message}</span>
        </Note>
      )}
      {test.data && <Note tone="good">{words.works(test.data.version, test.data.home)}</Note>}
    </>
  );
  const tester = (
    <Button isPending={isCurrent && test.isPending} onPress={() => test.mutate(remote)}>
      {t.provider.test}
    </Button>
  );
  return (
    <Subpage title={saved ?? t.agents.add} onBack={onDone}>
      <Form save={save} onCancel={leave} note={verdict} buttons={tester}>
        {saved === null && (
          <Field {...words.name} value={table.typed.name ?? ""} onChange={(name) => table.type("name", name)} />
        )}
        <Fields table={table} columns={[host, args, program]} />
        <p className="help">{words.testHelp}</p>
      </Form>
    </Subpage>
  );
}
