import { FileText } from "lucide-react";
import type { ReactNode } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { ActionLink, ActionRow } from "../action/ActionRow";
import type { ItemView } from "../api/generated";
import { Changes } from "../changes/Changes";
import { Fact, Facts } from "../components/Facts";
import { Working } from "../components/feedback";
import { Meter } from "../components/Meter";
import { useText } from "../i18n";
import { Goals } from "../proof/Goals";
import { goToItem, INFO_TABS, type InfoTab } from "../shell/route";
import { OutputLink } from "../workbench/files/links";
import { DeliveredResponse } from "./DeliveredResponse";
import { deliveryOf } from "./delivery";
import { actionOf, wordsOf } from "./need";
import { Requirement } from "./Requirement";
import { Usage } from "./Usage";

interface Props {
  item: ItemView;
}

const PANELS: Record<InfoTab, (props: Props) => ReactNode> = {
  requirement: Requirement,
  progress: Progress,
  outputs: Outputs,
  goals: Goals,
  changes: Changes,
  usage: Usage,
};

export function Info({ item, tab }: Props & { tab: InfoTab }): ReactNode {
  const t = useText();
  const outputs = item.outputs.length + (item.response === null ? 0 : 1);
  const counts: Partial<Record<InfoTab, string | number>> = {
    goals: `${item.verified}/${item.criteriaCount}`,
    outputs: outputs || undefined,
  };
  return (
    <Tabs
      className="item-info"
      data-tab={tab}
      selectedKey={tab}
      onSelectionChange={(key) => goToItem(item.id, { tab: key as InfoTab })}
    >
      <TabList className="tabs column" aria-label={t.item.info}>
        {INFO_TABS.map((id) => (
          <Tab key={id} id={id}>
            {t.item.tab[id]}
            {counts[id] && (
              <span className="count" aria-hidden>
                {counts[id]}
              </span>
            )}
          </Tab>
        ))}
      </TabList>
      {INFO_TABS.map((id) => {
        const Panel = PANELS[id];
        return (
          <TabPanel key={id} id={id} className="info-panel">
            <div className="column stack">
              <Panel item={item} />
            </div>
          </TabPanel>
        );
      })}
    </Tabs>
  );
}

function Progress({ item }: Props): ReactNode {
  const t = useText();
  const left = item.criteriaCount - item.verified;
  const text = t.board.verified(item.verified, item.criteriaCount) + (left > 0 ? ` · ${t.item.remaining(left)}` : "");
  const failed = item.criteria.filter(({ state }) => state === "failed");
  const current = item.actions.filter(({ eligible }) => eligible).toReversed();
  return (
    <>
      <Meter label={t.item.criteria} used={item.verified} limit={item.criteriaCount} text={text} tone="good" />
      <Facts>
        <Fact name={t.create.delivery}>{deliveryOf(t, item)} </Fact>
        {(item.need || failed.length > 0) && (
          <Fact name={t.item.blockers}>
            {item.need && (
              <Blocker item={item.id} action={actionOf(item.need)}>
                {wordsOf(t, item.need).headline}
              </Blocker>
            )}
            {failed.map(({ text, evidence }, place) => (
              <Blocker key={place} item={item.id} action={evidence?.source?.action ?? null}>
                <span className="tone-bad">{t.status.failed}</span> {text}
              </Blocker>
            ))}
          </Fact>
        )}
      </Facts>
      {item.occupation && <Working>{t.occupation[item.occupation]}</Working>}
      {current.length > 0 && (
        <ul className="action-rows" aria-label={t.item.current}>
          {current.map((action) => (
            <ActionRow key={action.number} item={item.id} action={action} />
          ))}
        </ul>
      )}
    </>
  );
}

function Blocker({ item, action, children }: { item: string; action: number | null; children: ReactNode }): ReactNode {
  return (
    <div className="blocker">
      <p className="clamp" dir="auto">
        {children}
      </p>
      {action !== null && <ActionLink item={item} number={action} />}
    </div>
  );
}

function Outputs({ item }: Props): ReactNode {
  const t = useText();
  if (item.outputs.length === 0 && item.response === null) return <p className="soft">{t.item.noOutputs}</p>;
  return (
    <>
      {item.outputs.length > 0 && item.unapplied && <p className="help">{t.item.outputsApart}</p>}
      {item.outputs.length > 0 && (
        <ul>
          {item.outputs.map(({ path, action }) => (
            <li key={path} className="output-row">
              <FileText />
              <OutputLink item={item.id} path={path} />
              <ActionLink item={item.id} number={action} />
            </li>
          ))}
        </ul>
      )}
      <DeliveredResponse item={item} />
    </>
  );
}
