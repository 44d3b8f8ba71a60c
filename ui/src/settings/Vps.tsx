import { Copy, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Effort, Setting, Settings, Vp } from "../api/generated";
import { Button, IconButton } from "../components/Button";
import { createDrafts } from "../components/drafts";
import { Field, Toggles } from "../components/fields";
import { Picker } from "../components/pickers";
import { announce } from "../components/toast";
import { useText } from "../i18n";
import { choiceOf, effortsOf, isSameName, namesIn, TYPES, UNSET } from "./Assignment";
import { ConfirmRemoval, Form, Subpage } from "./forms";
import { ModelBox, modelCodec } from "./ModelBox";
import { EditButton, Group, RemoveButton, Row } from "./parts";
import { change, changeInSteps } from "./saving";
import { LinesField } from "./table";
import { read, refuse, valueAt } from "./values";

const BLANK: Vp = { name: "", capabilities: [], model: null, effort: null, persona: "" };

/** By the name that the VP has now. A persona is worth keeping past the window. */
const drafts = createDrafts<Partial<Vp>>({}, "vp-drafts");
const draftOf = ({ name }: Vp, original?: Vp): string => (original ? `copy/${original.name}` : `vp/${name}`);

/** What the form is open for. A copy is a new VP that begins as its `original`. */
interface Edited {
  saved: Vp;
  original?: Vp;
}

/** With no space in its name, so that it is as easy to mention. */
function copyOf(vp: Vp, { vps }: Settings): Vp {
  let number = 2;
  while (vps.some(({ name }) => isSameName(name, `${vp.name}-${number}`))) number += 1;
  return { ...vp, name: `${vp.name}-${number}` };
}

export function Vps({ settings }: { settings: Settings }): ReactNode {
  const t = useText();
  const words = t.settings.vps;
  const [edited, setEdited] = useState<Edited | null>(null);
  const [doomed, setDoomed] = useState<string | null>(null);
  if (edited) return <VpForm settings={settings} {...edited} onDone={() => setEdited(null)} />;
  const add = (
    <Button icon={Plus} onPress={() => setEdited({ saved: BLANK })}>
      {words.add}
    </Button>
  );
  return (
    <Group label={t.settings.tab.vps} help={words.help} aside={add}>
      {settings.vps.map((vp) => {
        const { name, capabilities, model, effort } = vp;
        const isOwn = settings.ownVps.includes(name);
        const traits = [...capabilities.map((type) => t.action.type[type]), model, effort && t.action.efforts[effort]];
        const label = (
          <>
            <bdi className="clip">{name}</bdi>
            {!isOwn && <span className="tag">{words.builtIn}</span>}
          </>
        );
        return (
          <Row key={name} label={label} help={traits.filter(Boolean).join(" · ")}>
            {isOwn && <RemoveButton name={name} onPress={() => setDoomed(name)} />}
            <IconButton
              label={words.duplicate(name)}
              icon={Copy}
              onPress={() => setEdited({ saved: BLANK, original: vp })}
            />
            <EditButton name={name} onPress={() => setEdited({ saved: vp })} />
          </Row>
        );
      })}
      {doomed !== null && (
        <ConfirmRemoval
          name={doomed}
          help={words.removeHelp}
          remove={() => change({ type: "removeVp", name: doomed })}
          onClose={() => setDoomed(null)}
        />
      )}
    </Group>
  );
}

/** Assignments follow a VP to its new name. */
function renamed(settings: Settings, from: string, to: string): Setting[] {
  return TYPES.flatMap((type) => {
    const path = ["assignment", type, "vp"];
    const names = namesIn(valueAt(settings, path));
    const value = choiceOf(names.map((name) => (isSameName(name, from) ? to : name)));
    return names.some((name) => isSameName(name, from)) ? [{ path, value }] : [];
  });
}

function VpForm({ settings, saved, original, onDone }: Edited & { settings: Settings; onDone: () => void }): ReactNode {
  const t = useText();
  const words = t.settings.vps;
  const key = draftOf(saved, original);
  const vp = { ...(original ? copyOf(original, settings) : saved), ...drafts.use(key) };
  const edit = (edits: Partial<Vp>): void => drafts.edit(key, edits);
  const isOwn = settings.ownVps.includes(saved.name);
  const leave = (): void => {
    drafts.discard(key);
    onDone();
  };
  const save = async (): Promise<void> => {
    const name = vp.name.trim() || refuse(t.settings.bad.name);
    if (vp.capabilities.length === 0) refuse(words.noCapability);
    const model = read(modelCodec(settings, true), vp.model ?? "", t) as string | null;
    const followers = isOwn && name !== saved.name ? renamed(settings, saved.name, name) : [];
    await changeInSteps(async (send) => {
      await send({ type: "saveVp", vp: { ...vp, name, model }, replaces: isOwn ? saved.name : undefined });
      if (followers.length > 0) await send({ type: "configure", settings: followers });
    });
    announce(t.settings.saved);
    leave();
  };
  return (
    <Subpage title={original ? words.duplicate(original.name) : saved.name || words.add} onBack={onDone}>
      <Form save={save} onCancel={leave}>
        <Field
          label={t.provider.name}
          help={saved.name && !isOwn ? words.builtInHelp : undefined}
          value={vp.name}
          onChange={(name) => edit({ name })}
        />
        <Toggles
          label={words.capabilities}
          all={TYPES}
          nameOf={(type) => t.action.type[type]}
          chosen={vp.capabilities}
          onChange={(capabilities) => edit({ capabilities })}
        />
        <div className="pair even">
          <ModelBox
            settings={settings}
            label={t.action.model}
            hint="primary"
            takesRoles
            value={vp.model ?? ""}
            onChange={(model) => edit({ model })}
          />
          <Picker
            label={t.action.effort}
            options={effortsOf(t)}
            value={vp.effort ?? UNSET}
            onChange={(effort) => edit({ effort: effort === UNSET ? null : (effort as Effort) })}
          />
        </div>
        <LinesField
          {...words.persona}
          isCode={false}
          rows={8}
          value={vp.persona}
          onChange={(persona) => edit({ persona })}
        />
      </Form>
    </Subpage>
  );
}
