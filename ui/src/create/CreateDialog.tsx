import { useMutation } from "@tanstack/react-query";
import { homeDir } from "@tauri-apps/api/path";
import { open } from "@tauri-apps/plugin-dialog";
import { useState, type KeyboardEvent, type ReactNode } from "react";
import { keepItem, keys, refresh } from "../api/cache";
import { ask } from "../api/client";
import type { NewItem } from "../api/generated";
import { useConnection } from "../api/live";
import { once } from "../api/once";
import { useListing, useSettings } from "../api/queries";
import { useAttaching, withUploads } from "../components/attaching";
import { AttachButton, Uploads } from "../components/Attachments";
import { Button } from "../components/Button";
import { complain, explain, Note } from "../components/feedback";
import { Field, GrowingText, isEnter, Segments, Switch } from "../components/fields";
import { Fold } from "../components/Fold";
import { LimitFields } from "../components/limits";
import { Picker, Suggest } from "../components/pickers";
import { Sheet } from "../components/Sheet";
import { useText } from "../i18n";
import { closeOverlay, openOverlay, type Overlay } from "../shell/overlay";
import { goToItem } from "../shell/route";
import { CriteriaFields } from "./CriteriaFields";
import { DeliveryField } from "./DeliveryField";
import { itemDrafts, itemOf, NEW, rememberDelivery, type ItemDraft } from "./draft";

export function CreateDialog({ follows }: Pick<Extract<Overlay, { type: "create" }>, "follows">): ReactNode {
  const t = useText();
  const key = follows?.id ?? NEW;
  const draft = itemDrafts.use(key);
  const edit = (edits: Partial<ItemDraft>): void => itemDrafts.edit(key, edits);
  const { data: settings } = useSettings();
  const isLive = useConnection(({ state }) => state === "live");
  const attaching = useAttaching((more) => edit({ attachments: withUploads(itemDrafts.read(key).attachments, more) }));
  const [problem, setProblem] = useState<string | null>(null);
  const folders = settings?.recentFolders ?? [];
  const workspace = draft.workspace ?? follows?.workspace ?? folders[0] ?? "";
  const creation = useMutation({
    mutationFn: (item: NewItem) =>
      once(`create/${key}`, item, (requestId) => ask("item", { type: "create", requestId, item })),
    onSuccess: (item) => {
      keepItem(item);
      rememberDelivery(draft);
      void refresh(keys.settings);
      closeOverlay();
      itemDrafts.discard(key);
      goToItem(item.id);
    },
  });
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
  const browse = async (): Promise<void> => {
    // GTK's picker cannot be confirmed unless it starts somewhere.
    const defaultPath = /^(\/|\w:)/.test(workspace) ? workspace : await homeDir();
    const chosen = await open({ directory: true, defaultPath, title: t.create.folder });
    if (chosen) edit({ workspace: chosen });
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
        <Suggest
          label={t.create.folder}
          hint={t.create.folderHint}
          suggestions={folders}
          value={workspace}
          onChange={(path) => edit({ workspace: path })}
        >
          <Button onPress={() => void browse().catch(complain)}>{t.create.browse}</Button>
        </Suggest>
        <CriteriaFields rows={draft.rows} onChange={(rows) => edit({ rows })} />
        <DeliveryField draft={draft} edit={edit} />
        <Segments
          label={t.create.when}
          options={{ ...t.create.timing, ...(follows && { after: undefined }) }}
          value={draft.timing}
          onChange={(timing) => edit({ timing })}
        />
        {draft.timing === "after" && <AfterPicker value={draft.after} onChange={(after) => edit({ after })} />}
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
      <div className="sheet-foot">
        {message && (
          <Note tone="bad" aside={mend}>
            {message}
          </Note>
        )}
        {draft.goal && (
          <Button
            look="quiet"
            onPress={() => {
              closeOverlay();
              itemDrafts.discard(key);
            }}
          >
            {t.create.discard}
          </Button>
        )}
        <Button look="primary" isPending={creation.isPending} isDisabled={!isLive} onPress={submit}>
          {t.create.submit[draft.timing]}
        </Button>
      </div>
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
