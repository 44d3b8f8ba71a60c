import { useMutation } from "@tanstack/react-query";
import { useEffect, useState, type KeyboardEvent, type ReactNode } from "react";
import { keepItem, keys, refresh } from "../api/cache";
import { ask } from "../api/client";
import type { NewItem } from "../api/generated";
import { useConnection } from "../api/live";
import { once } from "../api/once";
import { useFolder, useItem, useListing, useSettings } from "../api/queries";
import { useAttaching, withUploads } from "../components/attaching";
import { AttachButton, Uploads } from "../components/Attachments";
import { Button } from "../components/Button";
import { Confirm } from "../components/Confirm";
import { explain, Note } from "../components/feedback";
import { Field, GrowingText, isEnter, Segments, Switch } from "../components/fields";
import { Fold } from "../components/Fold";
import { LimitFields } from "../components/limits";
import { Picker } from "../components/pickers";
import { useSettled } from "../components/settled";
import { Sheet } from "../components/Sheet";
import { useText } from "../i18n";
import { messageDrafts } from "../item/drafts";
import { closeOverlay, openOverlay, type Overlay } from "../shell/overlay";
import { goToItem } from "../shell/route";
import { CriteriaFields } from "./CriteriaFields";
import { DeliveryField } from "./DeliveryField";
import { itemDrafts, itemOf, NEW, type ItemDraft } from "./draft";
import { FolderField, McpConsent } from "./FolderField";
import { PlaceFields } from "./PlaceFields";

export function CreateDialog({ follows }: Pick<Extract<Overlay, { type: "create" }>, "follows">): ReactNode {
  const t = useText();
  const key = follows?.id ?? NEW;
  const draft = itemDrafts.use(key);
  const { data: settings } = useSettings();
  // Items that were made elsewhere add to the earlier folders and deliveries with no notice of settings.
  useEffect(() => void refresh(keys.settings), []);
  const isLive = useConnection(({ state }) => state === "live");
  const attaching = useAttaching((more) =>
    itemDrafts.edit(key, { attachments: withUploads(itemDrafts.read(key).attachments, more) }),
  );
  const [problem, setProblem] = useState<string | null>(null);
  const [isDiscarding, setDiscarding] = useState(false);
  const folders = settings?.recentFolders ?? [];
  const workspace = draft.workspace ?? follows?.workspace ?? folders[0] ?? "";
  const typed = useSettled(workspace.trim());
  const folder = useFolder(typed);
  const followed = useItem(follows?.id ?? "").data;
  const creation = useMutation({
    mutationFn: (item: NewItem) =>
      once(`create/${key}`, item, (requestId) => ask("item", { type: "create", requestId, item })),
    onSuccess: (item) => {
      keepItem(item);
      void refresh(keys.settings);
      closeOverlay();
      if (follows && draft.goal.includes(messageDrafts.read(key).text)) messageDrafts.discard(key);
      itemDrafts.discard(key);
      goToItem(item.id);
    },
  });
  const edit = (edits: Partial<ItemDraft>): void => {
    itemDrafts.edit(key, edits);
    setProblem(null);
    // That an answer was lost stays true, whatever is edited.
    if (creation.error && creation.error.code !== "disconnected") creation.reset();
  };
  const discard = (): void => {
    closeOverlay();
    itemDrafts.discard(key);
  };
  const submit = (): void => {
    if (creation.isPending || !isLive) return;
    const item = itemOf(t, draft, workspace, follows?.id);
    setProblem(typeof item === "string" ? item : null);
    if (typeof item === "string") return;
    // The folder history changes once the item exists, and a resend must be the same request.
    edit({ workspace });
    creation.mutate(item);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isEnter(event) || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    submit();
  };
  const message = problem ?? (creation.error && explain(t, creation.error)) ?? (isLive ? null : t.failure.lost);
  const mend = !problem && creation.error?.code === "settings" && (
    <Button onPress={() => openOverlay({ type: "settings", tab: "providers" })}>{t.way.settings}</Button>
  );
  const defaults = settings?.defaults[draft.overnight ? "overnightLimits" : "limits"];
  const hasOptions =
    draft.overnight || draft.memory !== null || [draft.title, ...Object.values(draft.limits)].some(Boolean);
  return (
    <Sheet title={follows ? t.create.followUp : t.create.title} onClose={closeOverlay}>
      <div className="sheet-body" onKeyDownCapture={onKeyDown}>
        {follows && <p className="soft">{t.create.follows(follows.title.slice(0, 120))}</p>}
        {followed?.unapplied && <Note tone="warning">{t.create.followsUnapplied}</Note>}
        <div className="writing goal">
          <GrowingText
            autoFocus
            rows={3}
            aria-label={t.create.goal}
            placeholder={t.create.goalHint}
            value={draft.goal}
            onChange={(event) => edit({ goal: event.target.value })}
            onPaste={attaching.onPaste}
          />
          <div className="writing-tools">
            <AttachButton attaching={attaching} />
            <Uploads uploads={draft.attachments} onChange={(attachments) => edit({ attachments })} />
          </div>
        </div>
        <FolderField path={workspace} earlier={folders} query={folder} onChange={(path) => edit({ workspace: path })} />
        <CriteriaFields
          rows={draft.rows}
          suggestions={folder.data?.suggestions ?? []}
          onChange={(rows) => edit({ rows })}
        />
        <DeliveryField draft={draft} earlier={settings?.recentDeliveries ?? []} edit={edit} />
        <Segments
          label={t.create.when}
          options={{ ...t.create.timing, ...(follows && { after: undefined }) }}
          value={draft.timing}
          onChange={(timing) => edit({ timing })}
        />
        {draft.timing === "after" && <AfterPicker value={draft.after} onChange={(after) => edit({ after })} />}
        <div className="folds">
          {folder.data && <McpConsent typed={typed} folder={folder.data} />}
          <PlaceFields draft={draft} usualAccess={settings?.defaults.access ?? "workspace"} edit={edit} />
          <Fold summary={t.create.more} startsOpen={hasOptions}>
            <div className="stack options">
              <Field
                label={t.create.name}
                hint={t.create.nameHint}
                value={draft.title}
                onChange={(title) => edit({ title })}
              />
              <Switch
                label={t.create.overnight}
                help={t.create.overnightHelp}
                isOn={draft.overnight}
                onChange={(overnight) => edit({ overnight })}
              />
              <LimitFields
                typed={draft.limits}
                hint={(name) => (defaults ? t.format.number(defaults[name]) : "")}
                onChange={(limits) => edit({ limits })}
              />
              <Switch
                label={t.create.memory}
                help={t.create.memoryHelp}
                isOn={draft.memory ?? settings?.defaults.memory ?? true}
                onChange={(memory) => edit({ memory })}
              />
            </div>
          </Fold>
        </div>
      </div>
      <div className="sheet-foot">
        {message && (
          <Note tone="bad" aside={mend}>
            {message}
          </Note>
        )}
        {key in itemDrafts.all() && (
          <Button look="quiet" onPress={() => setDiscarding(true)}>
            {t.create.discard}
          </Button>
        )}
        <Button look="primary" isPending={creation.isPending} isDisabled={!isLive} onPress={submit}>
          {t.create.submit[draft.timing]}
        </Button>
      </div>
      {isDiscarding && (
        <Confirm
          title={t.create.discard}
          yes={t.create.discard}
          no={t.item.keep}
          onYes={discard}
          onClose={() => setDiscarding(false)}
        >
          <p>{t.create.discardHelp}</p>
        </Confirm>
      )}
    </Sheet>
  );
}

function AfterPicker({ value, onChange }: { value: string | null; onChange: (id: string) => void }): ReactNode {
  const t = useText();
  const lanes = [useListing({ lane: "in_progress", limit: 200 }), useListing({ lane: "needs_attention", limit: 200 })];
  const titles = new Map(
    lanes.flatMap((lane) => lane.data?.items ?? []).map(({ id, title }) => [id, title.slice(0, 120)]),
  );
  return (
    <Picker
      label={t.create.after}
      hint={t.create.afterHint}
      options={[...titles].map(([id, name]) => ({ id, name }))}
      value={value}
      onChange={onChange}
    />
  );
}
