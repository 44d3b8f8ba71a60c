import { FileText } from "lucide-react";
import type { ReactNode } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { ActionLink, ActionRow } from "../action/ActionRow";
import type { ItemView } from "../api/generated";
import { Changes } from "../changes/Changes";
import { firstChange } from "../changes/firstChange";
import { Button } from "../components/Button";
import { Fact, Facts } from "../components/Facts";
import { Working } from "../components/feedback";
import { Meter } from "../components/Meter";
import { useText } from "../i18n";
import { Goals } from "../proof/Goals";
import { goToItem, INFO_TABS, type InfoTab } from "../shell/route";
import { FileLink } from "../workbench/files/links";
import { Blocker, DeliveryGaps } from "./blockers";
import { DeliveredResponse } from "./DeliveredResponse";
import { deliveryOf } from "./delivery";
import { actionOf, needsOf, wordsOf } from "./need";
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
  const needs = needsOf(item);
  const failed = item.criteria.filter(({ state }) => state === "failed");
  const current = item.actions.filter(({ eligible }) => eligible).toReversed();
  return (
    <>
      <Meter label={t.item.criteria} used={item.verified} limit={item.criteriaCount} text={text} tone="good" />
      <Facts>
        <Fact name={t.create.delivery}>{deliveryOf(t, item)} </Fact>
        {needs.length + failed.length + item.delivery.gaps.length > 0 && (
          <Fact name={t.item.blockers}>
            {needs.map((need, place) => (
              <Blocker key={place} item={item.id} action={actionOf(need)}>
                {wordsOf(t, need).headline}
              </Blocker>
            ))}
            {failed.map(({ text, evidence }, place) => (
              <Blocker key={place} item={item.id} action={evidence?.source?.action ?? null}>
                <span className="tone-bad">{t.status.failed}</span> {text}
              </Blocker>
            ))}
            <DeliveryGaps item={item} />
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

function Outputs({ item }: Props): ReactNode {
  const t = useText();
  if (item.outputs.length === 0 && !item.moreOutputs && item.response === null)
    return <p className="soft">{t.item.noOutputs}</p>;
  const combining = item.actions.filter(
    ({ number, undoneWith }) => undoneWith.length > 0 && item.outputs.some(({ action }) => action === number),
  );
  return (
    <>
      {item.outputs.length > 0 && item.unapplied && <p className="help">{t.item.outputsApart}</p>}
      {item.outputs.length > 0 && (
        <ul>
          {item.outputs.map(({ path, action }) => (
            <li key={path} className="output-row">
              <FileText />
              <FileLink path={path} findLine={() => firstChange(item.id, path)} />
              <ActionLink item={item.id} number={action} />
            </li>
          ))}
        </ul>
      )}
      {combining.map(({ number, undoneWith }) => (
        <p key={number} className="help">
          {t.item.outputsAlong(number, t.format.list(undoneWith.map(t.common.action)))}
        </p>
      ))}
      {item.moreOutputs && (
        <div>
          <Button look="link" onPress={() => goToItem(item.id, { tab: "changes" })}>
            {t.item.moreOutputs}
          </Button>
        </div>
      )}
      <DeliveredResponse item={item} />
    </>
  );
}
