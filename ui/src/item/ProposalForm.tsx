import { ListChecks, Plus, Terminal, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useChange } from "../api/change";
import type { Access, ItemView, NewCriterion, Proposal, Target } from "../api/generated";
import { Attachments } from "../components/Attachments";
import { Button, IconButton } from "../components/Button";
import { createDrafts } from "../components/drafts";
import { Fact, Facts } from "../components/Facts";
import { explain, Note } from "../components/feedback";
import { Field, GrowingText, Switch } from "../components/fields";
import { optionsOf, Picker } from "../components/pickers";
import { Written } from "../components/Written";
import { AccessField } from "../create/AccessField";
import { useText } from "../i18n";
import { RouteNote } from "../pull/RouteNote";
import { isOnForge } from "../pull/state";
import { OriginFact } from "../sessions/OriginFact";
import { CallerFact } from "./CallerFact";

interface Row {
  key: string;
  text: string;
  check: string;
}

interface Terms {
  rows: Row[];
  access: Access;
  target: Target;
  isolates: boolean;
  base: string;
}

/** By item: what the user has changed of the proposal. */
const drafts = createDrafts<Partial<Terms>>({}, "proposals");

function termsOf({ access, isolation }: ItemView, { criteria, target }: Proposal): Terms {
  const rows = criteria.map(({ text, check }, place) => ({ key: String(place), text: text ?? "", check: check ?? "" }));
  return { rows, access, target, isolates: Boolean(isolation), base: isolation?.base ?? "" };
}

function criteriaOf(rows: Row[]): NewCriterion[] {
  return rows
    .map(({ text, check }) => ({ text: text.trim() || undefined, check: check.trim() || undefined }))
    .filter(({ text, check }) => text ?? check);
}

/** Takes the place of an item's page until the user has settled the draft that a model created. */
export function ProposalForm({ item, proposal }: { item: ItemView; proposal: Proposal }): ReactNode {
  const t = useText();
  const { rows, access, target, isolates, base } = { ...termsOf(item, proposal), ...drafts.use(item.id) };
  const { send, isDisabled, error } = useChange();
  const edit = (edits: Partial<Terms>): void => drafts.edit(item.id, edits);
  const [headline, help] =
    item.caller === null ? [t.proposal.headline, t.proposal.help] : [t.callers.headline, t.callers.proposalHelp];
  const isBoundForForge = isOnForge(target);
  const confirm = async (draft: boolean): Promise<void> => {
    const isolation = isolates || isBoundForForge ? { base: base.trim() || undefined } : undefined;
    if (await send(item, { type: "confirm", criteria: criteriaOf(rows), access, target, isolation, draft }))
      drafts.discard(item.id);
  };
  const baseField = (label: string, hint: string): ReactNode => (
    <Field isCode label={label} hint={hint} value={base} onChange={(typed) => edit({ base: typed })} />
  );
  return (
    <section className="page proposal" aria-label={headline}>
      <div className="page-scroll">
        <div className="column stack">
          <Note tone="info">
            <strong>{headline}</strong>
            <p className="soft">{help}</p>
          </Note>
          <Written text={item.requirement} />
          <Attachments item={item.id} attachments={item.attachments} />
          <Facts>
            {item.origin && <OriginFact origin={item.origin} />}
            {item.caller !== null && <CallerFact name={item.caller} />}
            <Fact name={t.create.folder}>
              <bdi>{item.workspace}</bdi>
            </Fact>
          </Facts>
          <Criteria rows={rows} onChange={(changed) => edit({ rows: changed })} />
          <div className="pair even">
            <AccessField value={access} onChange={(chosen) => edit({ access: chosen })} />
            <div className="field">
              <Picker
                label={t.create.delivery}
                options={optionsOf(t.target)}
                value={target}
                onChange={(chosen) => edit({ target: chosen })}
              />
              <p className="help">{t.create.deliveryHelp[target]}</p>
            </div>
          </div>
          {isBoundForForge ? (
            <div className="field">
              {baseField(t.pull.base, t.pull.baseHint)}
              <RouteNote path={item.workspace} base={base.trim()} />
              <p className="help">{t.pull.alwaysApart}</p>
            </div>
          ) : (
            <>
              <Switch
                label={t.create.isolate}
                help={t.create.isolateHelp}
                isOn={isolates}
                onChange={(isOn) => edit({ isolates: isOn })}
              />
              {isolates && baseField(t.create.base, t.create.baseHint)}
            </>
          )}
        </div>
      </div>
      <footer>
        <div className="column stack">
          {error && <Note tone="bad">{explain(t, error)}</Note>}
          <div className="buttons last">
            <Button isDisabled={isDisabled} onPress={() => void confirm(true)}>
              {t.proposal.keep}
            </Button>
            <Button look="primary" isDisabled={isDisabled} onPress={() => void confirm(false)}>
              {t.proposal.start}
            </Button>
          </div>
        </div>
      </footer>
    </section>
  );
}

/** A command is shown whole, however long it is and however many lines it has, since confirming it lets it run. */
function Criteria({ rows, onChange }: { rows: Row[]; onChange: (rows: Row[]) => void }): ReactNode {
  const t = useText();
  const [added, setAdded] = useState<string | null>(null);
  const add = (): void => {
    const key = crypto.randomUUID();
    setAdded(key);
    onChange([...rows, { key, text: "", check: "" }]);
  };
  return (
    <div className="field" role="group" aria-label={t.create.criteria}>
      <span className="label">{t.create.criteria}</span>
      {rows.map((row, place) => (
        <div key={row.key} className="proposed">
          <div className="writing">
            <ListChecks />
            <GrowingText
              rows={1}
              autoFocus={row.key === added}
              aria-label={t.create.criterion(place + 1)}
              placeholder={t.create.criterionHint}
              value={row.text}
              onChange={({ target }) => onChange(rows.with(place, { ...row, text: target.value }))}
            />
            <Terminal />
            <GrowingText
              rows={1}
              className="code"
              spellCheck={false}
              aria-label={t.create.check(place + 1)}
              placeholder={t.proposal.noCheck}
              value={row.check}
              onChange={({ target }) => onChange(rows.with(place, { ...row, check: target.value }))}
            />
          </div>
          <IconButton
            label={t.common.remove(t.create.criterion(place + 1))}
            icon={X}
            onPress={() => onChange(rows.toSpliced(place, 1))}
          />
        </div>
      ))}
      <div className="buttons">
        <Button look="quiet" icon={Plus} onPress={add}>
          {t.create.addCriterion}
        </Button>
      </div>
      <p className="help">
        {t.create.repeatNote} {t.create.goalStandsIn}
      </p>
    </div>
  );
}
