import { Play } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { keys, refresh } from "../api/cache";
import { useSettings } from "../api/queries";
import { Button } from "../components/Button";
import { Note, Unanswered } from "../components/feedback";
import { Segments } from "../components/fields";
import { Sheet } from "../components/Sheet";
import { useText } from "../i18n";
import { closeOverlay, type SettingsTab } from "../shell/overlay";
import { usePreferences } from "../shell/preferences";
import { Providers } from "./Providers";
import { useTour } from "./tour";
import { Vps } from "./Vps";
import { Work } from "./Work";

const PANELS = { providers: Providers, work: Work, vps: Vps };

export function SettingsDialog({ tab }: { tab: SettingsTab }): ReactNode {
  const t = useText();
  const query = useSettings();
  const { theme, language } = usePreferences();
  const tour = useTour();
  // No notice says that the number of blocked items has changed.
  useEffect(() => void refresh(keys.settings), []);
  const { system, light, dark } = t.settings;
  return (
    <Sheet title={t.common.settings} onClose={closeOverlay}>
      <Tabs className="settings" defaultSelectedKey={tab}>
        <TabList className="tabs" aria-label={t.common.settings}>
          {Object.entries(t.settings.tab).map(([id, name]) => (
            <Tab key={id} id={id}>
              {name}
            </Tab>
          ))}
        </TabList>
        <TabPanel id="general" className="sheet-body">
          <Segments
            label={t.settings.theme}
            options={{ system, light, dark }}
            value={theme}
            onChange={(chosen) => usePreferences.setState({ theme: chosen })}
          />
          <Segments
            label={t.settings.language}
            options={{ system, en: "English", "zh-CN": "简体中文" }}
            value={language}
            onChange={(chosen) => usePreferences.setState({ language: chosen })}
          />
          {query.data && (
            <div className="field">
              <span className="label">{t.settings.file}</span>
              <code>{query.data.path}</code>
            </div>
          )}
          <div className="tour">
            <p className="soft">{t.welcome.tourHelp}</p>
            <Button icon={Play} {...tour}>
              {t.welcome.tour}
            </Button>
          </div>
        </TabPanel>
        {Object.entries(PANELS).map(([id, Panel]) => (
          <TabPanel key={id} id={id} className="sheet-body">
            <Unanswered query={query} />
            {query.data?.problem && <Note tone="bad">{query.data.problem}</Note>}
            {query.data && <Panel settings={query.data} />}
          </TabPanel>
        ))}
      </Tabs>
    </Sheet>
  );
}
