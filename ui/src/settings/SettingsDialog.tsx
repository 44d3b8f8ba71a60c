import { Bell, Blocks, Cpu, Gauge, GitPullRequest, SlidersHorizontal, Users, type LucideIcon } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { keys, refresh } from "../api/cache";
import { useSettings } from "../api/queries";
import { Note, Unanswered } from "../components/feedback";
import { Sheet } from "../components/Sheet";
import { useText } from "../i18n";
import { Forges } from "../pull/Forges";
import { useLayout } from "../shell/layout";
import { closeOverlay, openOverlay, SETTINGS_TABS, type Overlay, type SettingsTab } from "../shell/overlay";
import { Desktop } from "./Desktop";
import { General } from "./General";
import { Blocked, Providers } from "./Providers";
import { warnOfUnsaved } from "./saving";
import { Tools } from "./Tools";
import { Vps } from "./Vps";
import { Work } from "./Work";

const PAGES = { providers: Providers, work: Work, vps: Vps, tools: Tools, forges: Forges, desktop: Desktop };

export const SETTINGS_ICONS: Record<SettingsTab, LucideIcon> = {
  general: SlidersHorizontal,
  providers: Cpu,
  work: Gauge,
  vps: Users,
  tools: Blocks,
  forges: GitPullRequest,
  desktop: Bell,
};

export function SettingsDialog({ tab, back }: { tab: SettingsTab; back?: Overlay }): ReactNode {
  const t = useText();
  const query = useSettings();
  const { hasDrawer } = useLayout();
  // No notice says that config.toml was edited by hand, or that the number of blocked items has changed.
  useEffect(() => void refresh(keys.settings), []);
  const close = (): void => {
    if (back) openOverlay(back);
    else closeOverlay();
    warnOfUnsaved();
  };
  return (
    <Sheet title={t.common.settings} onClose={close}>
      <Tabs className="settings" orientation={hasDrawer ? "horizontal" : "vertical"} defaultSelectedKey={tab}>
        <TabList className="tabs" aria-label={t.common.settings}>
          {SETTINGS_TABS.map((id) => {
            const Icon = SETTINGS_ICONS[id];
            return (
              <Tab key={id} id={id}>
                <Icon />
                {t.settings[hasDrawer ? "shortTab" : "tab"][id]}
              </Tab>
            );
          })}
        </TabList>
        <TabPanel id="general" className="sheet-body">
          <General />
        </TabPanel>
        {Object.entries(PAGES).map(([id, Page]) => (
          <TabPanel key={id} id={id} className="sheet-body">
            <Unanswered query={query} />
            {query.data?.problem && <Note tone="bad">{query.data.problem}</Note>}
            {query.data && <Blocked count={query.data.blocked} />}
            {query.data && <Page settings={query.data} />}
          </TabPanel>
        ))}
      </Tabs>
    </Sheet>
  );
}
