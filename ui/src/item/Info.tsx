import { FileText } from "lucide-react";
import type { ReactNode } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { ActionLink, ActionRow } from "../action/ActionRow";
import { useChange } from "../api/change";
import type { ItemView, Target } from "../api/generated";
import { useItem } from "../api/queries";
import { Attachments } from "../components/Attachments";
import { Fact, Facts } from "../components/Facts";
import { complain, Working } from "../components/feedback";
import { LongText } from "../components/LongText";
import { Meter } from "../components/Meter";
import { Picker } from "../components/pickers";
import { useText } from "../i18n";
import { goToItem, href, INFO_TABS, type InfoTab } from "../shell/route";
import { DeliveredResponse } from "./DeliveredResponse";
import { Goals } from "./Goals";
import { wordsOf } from "./need";
import { Usage } from "./Usage";

interface Props {
  item: ItemView;
}

const PANELS: Record<InfoTab, (props: Props) => ReactNode> = {
  requirement: Requirement,
  progress: Progress,
  outputs: Outputs,
  goals: Goals,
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

function Requirement({ item }: Props): ReactNode {
  const t = useText();
  return (
    <>
      <LongText text={item.requirement} look="prose" />
      <Attachments item={item.id} attachments={item.attachments} />
      <Facts>
        {item.goal !== item.requirement && (
          <Fact name={t.item.refinedGoal}>
            <LongText text={item.goal} look="prose" />
          </Fact>
        )}
        <Fact name={t.create.folder}>
          <bdi>{item.workspace}</bdi>
        </Fact>
        <Fact name={t.create.delivery}>
          <DeliveryTarget item={item} />
        </Fact>
        {item.link && (
          <Fact name={t.item.link[item.link.kind]}>
            <LinkedItem id={item.link.item} />
          </Fact>
        )}
        {!item.memory && <Fact name={t.item.memory}>{t.item.off}</Fact>}
        <Fact name={t.item.created}>{t.format.moment(item.createdAt)}</Fact>
      </Facts>
    </>
  );
}

function DeliveryTarget({ item }: Props): ReactNode {
  const t = useText();
  const { send } = useChange(complain);
  if (item.lane === "closed") return t.target[item.delivery.target];
  const options = Object.entries(t.target).map(([id, name]) => ({ id: id as Target, name }));
  return (
    <Picker
      isQuiet
      label={t.create.delivery}
      options={options}
      value={item.delivery.target}
      onChange={(target) => void send(item, { type: "deliver", target })}
    />
  );
}

function LinkedItem({ id }: { id: string }): ReactNode {
  const t = useText();
  const { data, error } = useItem(id);
  if (error?.code === "not_found") return t.item.gone;
  return (
    <a className="clamp" dir="auto" href={href({ page: "item", id })}>
      {data?.title ?? id}
    </a>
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
        <Fact name={t.create.delivery}>
          {t.target[item.delivery.target]} · {t.item.deliveryState[item.delivery.state]}
        </Fact>
        {(item.need || failed.length > 0) && (
          <Fact name={t.item.blockers}>
            {item.need && <p>{wordsOf(t, item.need).headline}</p>}
            {failed.map(({ text }, place) => (
              <p key={place} className="clamp" dir="auto">
                <span className="tone-bad">{t.status.failed}</span> {text}
              </p>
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

function Outputs({ item }: Props): ReactNode {
  const t = useText();
  if (item.outputs.length === 0 && item.response === null) return <p className="soft">{t.item.noOutputs}</p>;
  return (
    <>
      {item.outputs.length > 0 && (
        <ul>
          {item.outputs.map(({ path, action }) => (
            <li key={path} className="output-row">
              <FileText />
              <bdi className="clip code" title={path}>
                {path}
              </bdi>
              <ActionLink item={item.id} number={action} />
            </li>
          ))}
        </ul>
      )}
      <DeliveredResponse item={item} />
    </>
  );
}
