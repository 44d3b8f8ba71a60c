import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, type ReactNode } from "react";
import { keys, refresh } from "../api/cache";
import { Failure } from "../api/client";
import type { Access, Upload } from "../api/generated";
import { addressInNew } from "../api/posts";
import { useFolder, useSettings } from "../api/queries";
import { changeSession, createSession, useSessions } from "../api/sessions";
import { createDrafts } from "../components/drafts";
import { Unanswered } from "../components/feedback";
import { useSettled } from "../components/settled";
import { complain } from "../components/toast";
import { FolderField, McpConsent } from "../create/FolderField";
import { useText } from "../i18n";
import { AccessChoice, isSameName, type Chosen } from "./choices";
import { Composer, type Sending } from "./Composer";
import { chatDrafts, focusChatComposer, NEW_CHAT } from "./drafts";

export interface NewChatProps {
  /** The id of the Project in which the Session is created. */
  project?: string | null;
  onCreated: (id: string) => void;
  /** `workspace` is the folder that is chosen on the page. */
  onCreateItem: (text: string, attachments: Upload[], workspace: string) => void;
}

/** What is null is as usual. */
interface Setup extends Chosen {
  workspace: string | null;
  roster: string[] | null;
  access: Access | null;
}

const setups = createDrafts<Setup>(
  { workspace: null, roster: null, access: null, model: null, effort: null },
  "newChat",
);

/** The page on which a Session begins. There is none until its first message is sent. */
export function NewChat({ project, onCreated, onCreateItem }: NewChatProps): ReactNode {
  const t = useText();
  const setup = setups.use(NEW_CHAT);
  const edit = (edits: Partial<Setup>): void => setups.edit(NEW_CHAT, edits);
  const { data: settings } = useSettings();
  const sessions = useSessions({ archived: false }).data?.sessions ?? [];
  useEffect(() => {
    void refresh(keys.settings);
    focusChatComposer(NEW_CHAT);
  }, []);

  const recent = sessions.toSorted((one, other) => Date.parse(other.activeAt) - Date.parse(one.activeAt));
  const siblings = recent.filter((one) => project && one.project === project);
  const folders = [...[...siblings, ...recent].map((one) => one.workspace), ...(settings?.recentFolders ?? [])];
  const workspace = setup.workspace ?? folders[0] ?? "";
  const typed = useSettled(workspace.trim());
  const folder = useFolder(typed);

  const library = settings?.vps.map(({ name }) => name) ?? [];
  const usual = useQuery({
    queryKey: ["roster", library],
    queryFn: () => addressInNew("@all"),
    enabled: !!settings,
  });
  const chosen = (setup.roster ?? []).filter((vp) => library.some((name) => isSameName(name, vp)));
  const roster = chosen.length > 0 ? chosen : (usual.data?.to ?? []);
  const access = setup.access ?? settings?.defaults.access ?? "workspace";

  const created = useRef("");
  const moveIn = (): void => {
    const id = created.current;
    if (NEW_CHAT in chatDrafts.all()) chatDrafts.edit(id, chatDrafts.read(NEW_CHAT));
    chatDrafts.discard(NEW_CHAT);
    setups.discard(NEW_CHAT);
    focusChatComposer(id);
    onCreated(id);
  };
  const begin = async (message: Sending): Promise<void> => {
    if (!workspace.trim()) throw new Failure("invalid", t.chat.noFolder);
    const [model, effort] = [setup.model ?? undefined, setup.effort ?? undefined];
    const wanted = { workspace: workspace.trim(), roster, project: project ?? undefined, model, effort, access };
    created.current = (await createSession(wanted)).id;
    try {
      await changeSession(created.current, message);
    } catch (thrown) {
      // The Session exists, so the message waits there, and sending it again makes no second one.
      moveIn();
      // Only now, since an error stays with its page.
      complain(thrown);
      throw thrown;
    }
  };
  return (
    <div className="chat new-chat">
      <div className="composer column">
        <div className="greeting">
          <h2>{t.chat.begin}</h2>
          <p className="soft">{t.chat.beginHelp}</p>
        </div>
        <FolderField path={workspace} earlier={folders} query={folder} onChange={(path) => edit({ workspace: path })} />
        {folder.data && <McpConsent typed={typed} folder={folder.data} />}
        {usual.isError && <Unanswered query={usual} />}
        <Composer
          draftKey={NEW_CHAT}
          roster={roster}
          hint={roster.length > 1 ? t.chat.hint.many : t.chat.hint.one}
          model={setup.model}
          effort={setup.effort}
          onRoster={(names) => edit({ roster: names })}
          onModel={edit}
          onSend={begin}
          onSent={moveIn}
          onCreateItem={(text, attachments) => onCreateItem(text, attachments, workspace.trim())}
        />
        <div className="chat-foot">
          <AccessChoice access={access} onChange={(one) => edit({ access: one })} />
        </div>
      </div>
    </div>
  );
}
