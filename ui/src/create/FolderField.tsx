import { useMutation, type UseQueryResult } from "@tanstack/react-query";
import { homeDir } from "@tauri-apps/api/path";
import { open } from "@tauri-apps/plugin-dialog";
import { useState, type ReactNode } from "react";
import { useIsLive } from "../api/agents";
import { cache, keys, refresh } from "../api/cache";
import { ask } from "../api/client";
import type { Folder, McpServer } from "../api/generated";
import { held, selected } from "../api/selection";
import { Button } from "../components/Button";
import { Note } from "../components/feedback";
import { Switch } from "../components/fields";
import { Fold } from "../components/Fold";
import { Suggest } from "../components/pickers";
import { complain } from "../components/toast";
import { useText } from "../i18n";
import { FolderPicker } from "./FolderPicker";

interface Props {
  path: string;
  earlier: string[];
  /** What the Agent can tell of it. */
  query: UseQueryResult<Folder>;
  onChange: (path: string) => void;
}

export function FolderField({ path, earlier, query, onChange }: Props): ReactNode {
  const t = useText();
  const agent = selected();
  const isLive = useIsLive();
  const [isBrowsing, setBrowsing] = useState(false);
  const browse = async (): Promise<void> => {
    if (agent !== null) return setBrowsing(true);
    // GTK's picker cannot be confirmed unless it starts somewhere.
    const defaultPath = /^(\/|\w:)/.test(path) ? path : await held(homeDir());
    const chosen = await held(open({ directory: true, defaultPath, title: t.create.folder }));
    if (chosen) onChange(chosen);
  };
  const warnings = query.data?.warnings ?? [];
  return (
    <div className="field folder-field">
      <Suggest
        label={t.create.folder}
        hint={t.create.folderHint}
        suggestions={earlier}
        value={path}
        onChange={onChange}
      >
        <Button isDisabled={agent !== null && !isLive} onPress={() => void browse().catch(complain)}>
          {t.create.browse}
        </Button>
      </Suggest>
      {query.error && <p className="help tone-warning folder-problem">{query.error.message}</p>}
      {warnings.length > 0 && <Note tone="warning">{warnings.join("\n")}</Note>}
      {isBrowsing && agent !== null && (
        <FolderPicker
          agent={agent}
          start={(!query.error && path.trim()) || undefined}
          onChoose={onChange}
          onClose={() => setBrowsing(false)}
        />
      )}
    </div>
  );
}

/** Consent is the folder's and not the new item's, so it is given at once. */
export function McpConsent({ typed, folder }: { typed: string; folder: Folder }): ReactNode {
  const t = useText();
  const isLive = useIsLive();
  const { mcpServers: servers, path } = folder;
  const { mutate, error } = useMutation({
    mutationFn: ({ digest, allowed }: McpServer) => ask("folder", { type: "consent", path, digest, allow: !allowed }),
    onSuccess: (answer) => cache.setQueryData(keys.folder(typed), answer),
    onError: () => void refresh(keys.folder(typed)),
  });
  if (servers.length === 0) return null;
  const summary = (
    <>
      {t.create.mcp}{" "}
      <span className="end">
        {t.create.mcpAllowed(servers.filter(({ allowed }) => allowed).length, servers.length)}
      </span>
    </>
  );
  return (
    <Fold summary={summary}>
      <div className="stack options">
        <p className="help">{t.create.mcpHelp}</p>
        {servers.map((server) => (
          <Switch
            key={server.digest}
            label={server.name}
            isOn={server.allowed}
            isDisabled={!isLive}
            onChange={() => mutate(server)}
            help={
              <>
                <code className="prose">{server.summary}</code>
                {server.variables.length > 0 && (
                  <span className="tone-warning server-variables">
                    {t.create.mcpVariables(server.variables.join(", "))}
                  </span>
                )}
              </>
            }
          />
        ))}
        {error && <Note tone="bad">{error.message}</Note>}
      </div>
    </Fold>
  );
}
