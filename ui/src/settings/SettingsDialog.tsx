import { useEffect, useState, type ComponentType, type ReactNode } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { AgentField } from "../agents/AgentPicker";
import { AgentsPage } from "../agents/AgentsPage";
import { LinkNote } from "../agents/link";
import { switchTo } from "../agents/switching";
import { useHasRemotes } from "../api/agents";
import { keys, refresh } from "../api/cache";
import type { Settings } from "../api/generated";
import { useSettings } from "../api/queries";
import { selected, type Agent } from "../api/selection";
import { Note, Unanswered } from "../components/feedback";
import { useOnReturn } from "../components/focus";
import { Sheet } from "../components/Sheet";
import { useText } from "../i18n";
import { useLayout } from "../shell/layout";
import { closeOverlay, openOverlay, SETTINGS_TABS, type Overlay, type SettingsTab } from "../shell/overlay";
import { Blocked } from "./Blocked";
import { Forges } from "./Forges";
import { SETTINGS_ICONS } from "./icons";
import { Desktop } from "./Desktop";
import { General } from "./General";
import { Changes } from "./parts";
import { Providers } from "./Providers";
import { warnOfUnsaved } from "./saving";
import { Tools } from "./Tools";
import { Upkeep } from "./Upkeep";
import { Vps } from "./Vps";
import { Work } from "./Work";

const PAGES = { providers: Providers, work: Work, vps: Vps, tools: Tools, forges: Forges, upkeep: Upkeep };

/** What belongs to this desktop is kept by the local Agent, whichever is selected. */
const owners = (): Agent[] => [...new Set([null, selected()])];
const fetchAgain = (): void => owners().forEach((agent) => void refresh(keys.settings, undefined, agent));

export function SettingsDialog({ tab: first, back }: { tab: SettingsTab; back?: Overlay }): ReactNode {
  const t = useText();
  const { hasDrawer } = useLayout();
  const [tab, setTab] = useState(first);
  // No notice says that config.toml was edited by hand, or that the number of blocked items has changed.
  useEffect(fetchAgain, []);
  useOnReturn(fetchAgain);
  const close = (): void => {
    if (back) openOverlay(back);
    else closeOverlay();
    owners().forEach(warnOfUnsaved);
  };
  return (
    <Sheet title={t.common.settings} onClose={close}>
      <Owner tab={tab} />
      <Tabs
        className="settings"
        orientation={hasDrawer ? "horizontal" : "vertical"}
        selectedKey={tab}
        onSelectionChange={(id) => setTab(id as SettingsTab)}
      >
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
            <Loaded agent={selected()} page={Page} />
          </TabPanel>
        ))}
        <TabPanel id="agents" className="sheet-body">
          <Loaded agent={null} page={AgentsPage} />
        </TabPanel>
        <TabPanel id="desktop" className="sheet-body">
          <Loaded agent={null} page={Desktop} />
        </TabPanel>
      </Tabs>
    </Sheet>
  );
}

/** Says whose settings these are, where there is more than one Agent. */
function Owner({ tab }: { tab: SettingsTab }): ReactNode {
  const t = useText();
  const agent = selected();
  const usual = agent === null ? t.agents.localSettings : t.agents.ownSettings(agent);
  const isMixed = agent !== null && (tab === "general" || tab === "desktop");
  return (
    useHasRemotes() && (
      <div className="settings-owner">
        <AgentField label={t.agents.settingsOf} onChange={(other) => switchTo(other, { type: "settings", tab })} />
        <p className="help">{tab === "agents" ? t.agents.ofDesktop : isMixed ? t.agents.partlyLocal : usual}</p>
      </div>
    )
  );
}

function Loaded({ agent, page: Page }: { agent: Agent; page: ComponentType<{ settings: Settings }> }): ReactNode {
  const query = useSettings(agent);
  const isSelected = agent === selected();
  return (
    <>
      {isSelected && <LinkNote />}
      {(isSelected || !query.data) && <Unanswered query={query} />}
      {query.data?.problem && <Note tone="bad">{query.data.problem}</Note>}
      {query.data && (
        <Changes agent={agent}>
          {isSelected && <Blocked count={query.data.blocked} />}
          <Page settings={query.data} />
        </Changes>
      )}
    </>
  );
}
