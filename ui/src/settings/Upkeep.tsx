import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { ask } from "../api/client";
import type { Settings } from "../api/generated";
import { useFolder } from "../api/queries";
import { Button } from "../components/Button";
import { explain, Note } from "../components/feedback";
import { useSettled } from "../components/settled";
import { FolderField } from "../create/FolderField";
import { useText } from "../i18n";
import { TextControl } from "./controls";
import { Group, KeyRow, Row } from "./parts";
import { WHOLE } from "./values";

const TONES = { well: "tone-good", limited: "tone-warning", broken: "tone-bad" };

export function Upkeep({ settings }: { settings: Settings }): ReactNode {
  const words = useText().upkeep;
  const whole = { settings, control: TextControl, codec: WHOLE };
  return (
    <>
      <Doctor />
      <Backup />
      <Group {...words.retention}>
        <KeyRow {...whole} {...words.journals} path={["retention", "journal_days"]} hint="365" />
        <KeyRow {...whole} {...words.logs} path={["retention", "log_days"]} hint="7" />
      </Group>
    </>
  );
}

function Doctor(): ReactNode {
  const words = useText().upkeep;
  const { mutate, isPending, data, error } = useMutation({ mutationFn: () => ask("diagnoses", { type: "doctor" }) });
  const check = (
    <Button isPending={isPending} onPress={() => mutate()}>
      {words.check}
    </Button>
  );
  return (
    <Group {...words.doctor} aside={check}>
      {error && <Note tone="bad">{error.message}</Note>}
      {data?.map(({ subject, health, text }) => (
        <Row key={subject} label={subject} help={<span className="prose">{text}</span>}>
          <span className={TONES[health]}>{words.health[health]}</span>
        </Row>
      ))}
    </Group>
  );
}

function Backup(): ReactNode {
  const t = useText();
  const [typed, setTyped] = useState("");
  const folder = typed.trim();
  const query = useFolder(useSettled(folder));
  const { mutate, isPending, data, error } = useMutation({
    mutationFn: () => ask("backup", { type: "backup", folder }),
  });
  return (
    <Group {...t.upkeep.backup}>
      <div className="stack">
        <FolderField path={typed} earlier={[]} query={query} onChange={setTyped} />
        {error && <Note tone="bad">{explain(t, error)}</Note>}
        {data && (
          <Note tone="good">
            {t.upkeep.backedUp} <code className="prose">workcenter restore '{data.path.replaceAll("'", `'\\''`)}'</code>
          </Note>
        )}
        <div className="buttons last">
          <Button isPending={isPending} isDisabled={!folder} onPress={() => mutate()}>
            {t.upkeep.backUp}
          </Button>
        </div>
      </div>
    </Group>
  );
}
