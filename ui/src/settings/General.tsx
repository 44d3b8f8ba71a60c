import { useQuery } from "@tanstack/react-query";
import { Copy, Play } from "lucide-react";
import type { ReactNode } from "react";
import { ask } from "../api/client";
import { useSettings } from "../api/queries";
import { selected } from "../api/selection";
import { Button, IconButton } from "../components/Button";
import { Segments } from "../components/fields";
import { copy } from "../components/toast";
import { useText } from "../i18n";
import { nameOfKey } from "../palette/shortcuts";
import { usePreferences } from "../shell/preferences";
import { hasOwnEditor } from "../workbench/files/requests";
import { TextControl } from "./controls";
import { Changes, Group, KeyRow, Row } from "./parts";
import { useTour } from "./tour";
import { WORDS } from "./values";

/** The only page that works without the Agent. */
export function General(): ReactNode {
  const t = useText();
  const { theme, language, hasEntry } = usePreferences();
  const { data: settings } = useSettings();
  const { data: status } = useQuery({ queryKey: ["status"], queryFn: () => ask("status", { type: "status" }) });
  const tour = useTour();
  const words = t.settings.general;
  const { system, light, dark } = words;
  return (
    <>
      <Group label={words.appearance}>
        <Row label={words.theme}>
          <div className="bare">
            <Segments
              label={words.theme}
              options={{ system, light, dark }}
              value={theme}
              onChange={(chosen) => usePreferences.setState({ theme: chosen })}
            />
          </div>
        </Row>
        <Row label={words.language}>
          <div className="bare">
            <Segments
              label={words.language}
              options={{ system, en: "English", "zh-CN": "简体中文" }}
              value={language}
              onChange={(chosen) => usePreferences.setState({ language: chosen })}
            />
          </div>
        </Row>
        <Row label={t.sessions.entry.label} help={t.sessions.entry.help(nameOfKey("0"))}>
          <span className="soft" aria-hidden>
            {hasEntry ? t.sessions.entry.on : t.sessions.entry.off}
          </span>
          <span className="switch">
            <input
              type="checkbox"
              role="switch"
              aria-label={t.sessions.entry.label}
              checked={hasEntry}
              onChange={({ target }) => usePreferences.setState({ hasEntry: target.checked })}
            />
          </span>
        </Row>
      </Group>
      {settings && hasOwnEditor() && (
        <Changes>
          <Group label={t.workbench.name}>
            <KeyRow
              {...t.browse.setting}
              settings={settings}
              control={TextControl}
              codec={WORDS}
              path={["editor", "command"]}
              hint="code --goto {file}:{line}"
            />
          </Group>
        </Changes>
      )}
      <Group label={selected() ?? t.common.app}>
        {settings && <Place label={words.file} path={settings.path} />}
        {status && <Place label={words.home} path={status.home} />}
        {status && (
          <Row label={words.version}>
            <span className="soft">{status.version}</span>
          </Row>
        )}
        <Row label={t.board.tour} help={t.welcome.tourHelp}>
          <Button icon={Play} {...tour}>
            {t.welcome.tour}
          </Button>
        </Row>
      </Group>
    </>
  );
}

function Place({ label, path }: { label: string; path: string }): ReactNode {
  const t = useText();
  return (
    <Row label={label} help={<code>{path}</code>}>
      <IconButton label={t.settings.general.copyOf(label)} icon={Copy} onPress={() => copy(path)} />
    </Row>
  );
}
