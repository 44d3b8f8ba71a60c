import { useMutation } from "@tanstack/react-query";
import { useEffect, useState, type KeyboardEvent, type ReactNode } from "react";
import { AgentField } from "../agents/AgentPicker";
import { useConnection, useIsLive } from "../api/agents";
import { keys, refresh } from "../api/cache";
import type { Plan } from "../api/generated";
import { useFolder, useSettings } from "../api/queries";
import { useZones } from "../api/schedules";
import { selected, type Agent } from "../api/selection";
import { useAttaching, withUploads } from "../components/attaching";
import { AttachButton, Uploads } from "../components/Attachments";
import { Button } from "../components/Button";
import { Confirm } from "../components/Confirm";
import { explain as explainUsually, Note } from "../components/feedback";
import { GrowingText, isCtrlEnter } from "../components/fields";
import { useSettled } from "../components/settled";
import { Sheet } from "../components/Sheet";
import { useText, type Text } from "../i18n";
import { ForgeFields } from "../pull/ForgeFields";
import { ForgeSettingsButton } from "../pull/RouteNote";
import type { Continued } from "../pull/state";
import { closeOverlay, visitSettings } from "../shell/overlay";
import { CriteriaFields } from "./CriteriaFields";
import { DeliveryField } from "./DeliveryField";
import { BLANK, continuing, goesToForge, itemDrafts, repeats, type Edit, type ItemDraft } from "./draft";
import { FolderField, McpConsent } from "./FolderField";
import { OptionFields, UnattendedField } from "./OptionFields";
import { orderOf, type Order } from "./order";
import { PlaceFields } from "./PlaceFields";
import { WhenFields } from "./WhenFields";

interface Props {
  title: string;
  draftKey: string;
  /** What it shows until something is edited. */
  start?: ItemDraft;
  follows?: { id: string; workspace: string };
  continued?: Continued;
  /** Given where another Agent may be chosen. */
  onAgent?: (agent: Agent) => void;
  /** It cannot repeat. */
  isOnce?: boolean;
  /** The schedule whose plan and work these are. */
  edited?: { id: string; plan: Plan };
  /** Once this succeeds, the dialog closes and the draft is dropped. */
  send: (order: Order, draft: ItemDraft) => Promise<void>;
  explain?: (t: Text, thrown: unknown) => string;
  /** Attachments that the Agent holds already. */
  held?: (draft: ItemDraft, edit: Edit) => ReactNode;
  /** What stands above the fields. */
  children?: ReactNode;
}

/** The dialog in which work is described: that of a new item, or of a schedule. */
export function DraftSheet(props: Props): ReactNode {
  const { title, draftKey: key, start = BLANK, follows, edited, send, explain = explainUsually, held } = props;
  const t = useText();
  const kept = itemDrafts.use(key);
  const isKept = kept !== BLANK;
  const written = isKept ? kept : start;
  const isElsewhere = written.workspace !== null && written.workspace.trim() !== follows?.workspace;
  const continued = isElsewhere ? undefined : props.continued;
  const draft = continuing(written, continued);
  const current = (): ItemDraft => itemDrafts.all()[key] ?? start;
  const { data: settings } = useSettings();
  const zones = useZones(draft.timing === "schedule");
  // Items that were made elsewhere add to the earlier folders and deliveries with no notice of settings.
  useEffect(() => void refresh(keys.settings), []);
  const agent = selected();
  const unreached = agent === null ? t.failure.lost : t.agents.lost(agent);
  const isLost = useConnection(({ state }) => state === "lost");
  const isLive = useIsLive();
  const attaching = useAttaching((more) =>
    itemDrafts.edit(key, { ...current(), attachments: withUploads(current().attachments, more) }),
  );
  const [problem, setProblem] = useState<string | null>(null);
  const [isDiscarding, setDiscarding] = useState(false);
  const folders = settings?.recentFolders ?? [];
  const workspace = draft.workspace ?? follows?.workspace ?? folders[0] ?? "";
  const typed = useSettled(workspace.trim());
  const folder = useFolder(typed);
  const discard = (): void => {
    closeOverlay();
    itemDrafts.discard(key);
  };
  const sending = useMutation({
    mutationFn: (order: Order) => send(order, draft),
    // The answer may have waited through a visit to another Agent, from which more words were brought along.
    onSuccess: (_, { item }) => void (current().goal === item.goal && discard()),
  });
  const edit: Edit = (edits) => {
    itemDrafts.edit(key, { ...current(), ...edits });
    setProblem(null);
    // That an answer was lost stays true, whatever is edited.
    if (sending.error && sending.error.code !== "disconnected") sending.reset();
  };
  const submit = (): void => {
    if (sending.isPending || !isLive || zones.isLoading) return;
    const order = orderOf(t, { ...draft, workspace }, zones.data, follows?.id);
    setProblem(typeof order === "string" ? order : null);
    if (typeof order === "string") return;
    // The folder history changes once the item exists, and a resend must be the same request.
    edit({ workspace });
    sending.mutate(order);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // The keys of a dialog that lies over this one come by here too.
    if ((event.target as Element).closest(".sheet") !== event.currentTarget.closest(".sheet")) return;
    if (!isCtrlEnter(event)) return;
    event.preventDefault();
    submit();
  };
  const message = problem ?? (sending.error && explain(t, sending.error)) ?? (isLost ? unreached : null);
  const code = problem ? undefined : sending.error?.code;
  const mend =
    code === "forge" ? (
      <ForgeSettingsButton />
    ) : (
      code === "settings" && <Button onPress={() => visitSettings("providers")}>{t.way.settings}</Button>
    );
  return (
    <Sheet title={title} onClose={closeOverlay}>
      <div className="sheet-body" onKeyDownCapture={onKeyDown}>
        {props.onAgent && (
          <AgentField label={t.agents.one} needsLink isDisabled={sending.isPending} onChange={props.onAgent} />
        )}
        {props.children}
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
          {held?.(draft, edit)}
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
        {goesToForge(draft) && <ForgeFields draft={draft} workspace={workspace} continued={continued} edit={edit} />}
        <WhenFields
          draft={draft}
          isFollowUp={follows !== undefined}
          isOnce={props.isOnce ?? follows !== undefined}
          edited={edited}
          edit={edit}
        />
        <div className="folds">
          <UnattendedField draft={draft} edit={edit} />
          {folder.data && <McpConsent typed={typed} folder={folder.data} />}
          <PlaceFields draft={draft} usualAccess={settings?.defaults.access ?? "workspace"} edit={edit} />
          <OptionFields draft={draft} defaults={settings?.defaults} edit={edit} />
        </div>
      </div>
      <div className="sheet-foot">
        {message && (
          <Note tone="bad" aside={mend}>
            {message}
          </Note>
        )}
        {isKept && (
          <Button look="quiet" onPress={() => setDiscarding(true)}>
            {t.create.discard}
          </Button>
        )}
        <Button look="primary" isPending={sending.isPending || zones.isLoading} isDisabled={!isLive} onPress={submit}>
          {edited ? t.common.save : t.create.submit[repeats(draft) ? "repeat" : draft.timing]}
        </Button>
      </div>
      {isDiscarding && (
        <Confirm
          isLocal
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
