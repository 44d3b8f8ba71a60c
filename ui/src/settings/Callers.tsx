import { useMutation } from "@tanstack/react-query";
import { Copy, Plus, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Settings } from "../api/generated";
import { useFolder } from "../api/queries";
import { selected } from "../api/selection";
import { Button, IconButton } from "../components/Button";
import { Note } from "../components/feedback";
import { useSettled } from "../components/settled";
import { announce, copy } from "../components/toast";
import { FolderField } from "../create/FolderField";
import { useText } from "../i18n";
import { Group, Row } from "./parts";
import { configure } from "./saving";
import { valueAt } from "./values";

const FOLDERS = ["callers", "folders"];

/** Models in other programs, which come through the Agent's own MCP server. */
export function Callers({ settings }: { settings: Settings }): ReactNode {
  const t = useText();
  const words = t.callers;
  const agent = selected();
  const command = agent === null ? "workcenter mcp" : `workcenter --agent ${agent} mcp`;
  const folders = [valueAt(settings, FOLDERS) ?? []].flat().map(String);
  const [typed, setTyped] = useState<string | null>(null);
  const path = typed?.trim() ?? "";
  const folder = useFolder(useSettled(path));
  const { mutate, isPending, error, reset } = useMutation({
    mutationFn: (all: string[]) => configure([{ path: FOLDERS, value: all.length > 0 ? all : null }]),
    onSuccess: () => announce(t.settings.saved),
  });
  const close = (): void => {
    setTyped(null);
    reset();
  };
  const allow = (): void => mutate([...new Set([...folders, path])], { onSuccess: close });
  const below = (
    <>
      {folders.length > 0 && (
        <ul className="allowed-folders" aria-label={words.folders.label}>
          {folders.map((one) => (
            <li key={one}>
              <code>{one}</code>
              <IconButton
                label={t.common.remove(one)}
                icon={Trash2}
                onPress={() => !isPending && mutate(folders.filter((other) => other !== one))}
              />
            </li>
          ))}
        </ul>
      )}
      {typed !== null && (
        <div className="stack">
          <FolderField path={typed} earlier={settings.recentFolders} query={folder} onChange={setTyped} />
          <div className="buttons last">
            <Button onPress={close}>{t.common.cancel}</Button>
            <Button look="primary" isPending={isPending} isDisabled={!path} onPress={allow}>
              {words.allow}
            </Button>
          </div>
        </div>
      )}
      {error && <Note tone="bad">{error.message}</Note>}
    </>
  );
  return (
    <Group label={words.label} help={words.help}>
      <Row label={words.command.label} help={agent === null ? words.command.help : words.commandOn(agent)}>
        <code>{command}</code>
        <IconButton label={t.settings.general.copyOf(command)} icon={Copy} onPress={() => copy(command)} />
      </Row>
      <Row {...words.folders} below={below}>
        <Button icon={Plus} onPress={() => setTyped(typed ?? "")}>
          {words.add}
        </Button>
      </Row>
    </Group>
  );
}
