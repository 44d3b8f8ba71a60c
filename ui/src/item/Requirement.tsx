import { Copy } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useCanChange, useChange } from "../api/change";
import type { Access, ItemView, Target, Worktree } from "../api/generated";
import { useItem } from "../api/queries";
import { Attachments } from "../components/Attachments";
import { IconButton } from "../components/Button";
import { Confirm } from "../components/Confirm";
import { Fact, Facts } from "../components/Facts";
import { LongText } from "../components/LongText";
import { optionsOf, Picker } from "../components/pickers";
import { complain, copy } from "../components/toast";
import { Written } from "../components/Written";
import { useText } from "../i18n";
import { DeliverDialog } from "../pull/dialogs";
import { isOnForge, type ForgeTarget } from "../pull/state";
import { OccasionFact } from "../schedule/OccasionFact";
import { ZonedTime } from "../schedule/ZonedTime";
import { OriginFact } from "../sessions/OriginFact";
import { href } from "../shell/route";
import { CallerFact } from "./CallerFact";

interface Props {
  item: ItemView;
}

export function Requirement({ item }: Props): ReactNode {
  const t = useText();
  return (
    <>
      <Written text={item.requirement} />
      <Attachments item={item.id} attachments={item.attachments} />
      <Facts>
        {item.goal !== item.requirement && (
          <Fact name={t.item.refinedGoal}>
            <LongText text={item.goal} look="prose" />
          </Fact>
        )}
        {item.origin && <OriginFact origin={item.origin} />}
        {item.caller !== null && <CallerFact name={item.caller} />}
        {item.occasion && <OccasionFact occasion={item.occasion} />}
        {item.start && item.status !== "scheduled" && (
          <Fact name={t.start.due}>
            <ZonedTime at={item.start.at} zone={item.start.zone} />
          </Fact>
        )}
        <Fact name={t.create.folder}>
          <bdi>{item.workspace}</bdi>
        </Fact>
        {item.worktree && <WorktreeFact worktree={item.worktree} />}
        {item.isolation && !item.worktree && <Fact name={t.item.worktree}>{t.item.worktreeToCome}</Fact>}
        {item.isolation?.base && (
          <Fact name={item.pull ? t.pull.base : t.create.base}>
            <code>{item.isolation.base}</code>
          </Fact>
        )}
        {item.setup && (
          <Fact name={t.create.setup}>
            <code>{item.setup}</code>
          </Fact>
        )}
        <Fact name={t.create.delivery}>
          <DeliveryTarget item={item} />
          {item.delivery.custom && <LongText text={item.delivery.custom} look="prose" />}
        </Fact>
        <Fact name={t.create.access}>
          <AccessChoice item={item} />
        </Fact>
        {item.link && (
          <Fact name={t.item.link[item.link.kind]}>
            <LinkedItem id={item.link.item} />
          </Fact>
        )}
        {item.unattended && <Fact name={t.create.unattended}>{t.item.on}</Fact>}
        {!item.memory && <Fact name={t.item.memory}>{t.item.off}</Fact>}
        <Fact name={t.item.created}>{t.format.moment(item.createdAt)}</Fact>
      </Facts>
    </>
  );
}

/** Of an item or of an Action. */
export function WorktreeFact({ worktree: { folder, fate, removed, kept } }: { worktree: Worktree }): ReactNode {
  const t = useText();
  const merged = fate.type === "merged" && (fate.by === null ? t.item.applied : t.item.mergedBy(fate.by));
  return (
    <Fact name={t.item.worktree}>
      {merged || (removed && t.item.worktreeRemoved)}
      {(kept || (!merged && !removed)) && (
        <span className="copyable">
          <bdi className="clip" title={folder}>
            {folder}
          </bdi>
          <IconButton label={t.item.copyPath} icon={Copy} onPress={() => copy(folder)} />
        </span>
      )}
      {kept && <p className="help">{t.item.worktreeKept}</p>}
    </Fact>
  );
}

function DeliveryTarget({ item }: Props): ReactNode {
  const t = useText();
  const { send } = useChange(complain);
  const canChange = useCanChange();
  const [asked, setAsked] = useState<ForgeTarget | null>(null);
  if (item.lane === "closed") return t.target[item.delivery.target];
  const options = optionsOf(t.target);
  const choose = (target: Target): void =>
    isOnForge(target) && !item.pull ? setAsked(target) : void send(item, { type: "deliver", target });
  return (
    <>
      <Picker
        isQuiet
        isDisabled={!canChange}
        label={t.create.delivery}
        options={options}
        value={item.delivery.target}
        onChange={choose}
      />
      {asked && <DeliverDialog item={item} target={asked} onClose={() => setAsked(null)} />}
    </>
  );
}

function AccessChoice({ item }: Props): ReactNode {
  const t = useText();
  const { send } = useChange(complain);
  const canChange = useCanChange();
  const [isAsking, setAsking] = useState(false);
  if (item.lane === "closed") return t.create.accesses[item.access];
  const options = optionsOf(t.create.accesses);
  const set = (access: Access): void => void send(item, { type: "access", access });
  return (
    <>
      <Picker
        isQuiet
        isDisabled={!canChange}
        label={t.create.access}
        options={options}
        value={item.access}
        onChange={(access) => access !== item.access && (access === "full" ? setAsking(true) : set(access))}
      />
      {isAsking && (
        <Confirm
          title={t.item.giveFull}
          yes={t.item.giveFull}
          no={t.item.keepSandbox}
          onYes={() => set("full")}
          onClose={() => setAsking(false)}
        >
          <p>{t.create.accessHelp.full}</p>
          {item.busy && <p>{t.item.accessInterrupts}</p>}
        </Confirm>
      )}
    </>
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
