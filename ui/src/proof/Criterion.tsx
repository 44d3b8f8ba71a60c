import { Flag as FlagIcon, Pencil, SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { SourceLink } from "../action/ActionRow";
import { useChange } from "../api/change";
import type { CriterionView, Flag, Ground, ItemView, Paths } from "../api/generated";
import { Ago } from "../components/Ago";
import { Button, IconButton } from "../components/Button";
import { LongText } from "../components/LongText";
import { PathList } from "../components/PathList";
import { StatusIcon } from "../components/StatusIcon";
import { complain } from "../components/toast";
import { useText } from "../i18n";
import { CheckForm } from "./CheckForm";
import { beginCheck, commandOf, takesChecks } from "./editing";
import { CheckRecord, GroundRecord } from "./records";

interface Props {
  item: ItemView;
  number: number;
  criterion: CriterionView;
  isEdited: boolean;
}

export function Criterion({ item, number, criterion, isEdited }: Props): ReactNode {
  const t = useText();
  const { text, state, basis, flags, check, proposed, baseline, evidence } = criterion;
  const command = commandOf(criterion);
  const isNamed = check !== null && text.includes(check);
  return (
    <li>
      <StatusIcon status={state} isNamed />
      <div>
        <Wording text={text} check={check} />
        <div className="meta">
          <span className={state === "failed" ? "tone-bad" : undefined}>{t.status[state]}</span>
          {basis && state !== "unverified" && (
            <span className="tag" title={t.proof.basisHelp[basis]}>
              {t.proof.basis[basis]}
            </span>
          )}
          {evidence && <Ago at={evidence.at} />}
          {evidence &&
            (evidence.source ? <SourceLink item={item} source={evidence.source} /> : <span>{t.proof.byAgent}</span>)}
        </div>
        {flags.length > 0 && (
          <ul className="flags">
            {flags.map((flag) => (
              <FlagLine key={flag} flag={flag} ground={evidence?.ground} />
            ))}
          </ul>
        )}
        {evidence && (
          <GroundRecord
            key={evidence.at}
            ground={evidence.ground}
            when={isNamed ? t.proof.latest : undefined}
            startsOpen={state !== "verified" && !flags.includes("stale")}
          />
        )}
        {baseline && <CheckRecord check={baseline} when={t.proof.baseline} />}
        {check && !evidence && !baseline && !isNamed && <code className="soft">{check}</code>}
        {check === null && proposed !== null && <code className="soft prose">{proposed}</code>}
        {takesChecks(item) && check === null && command !== null && (
          <Adopt
            item={item}
            criterion={number}
            command={command}
            help={proposed === null ? t.proof.adoptHelp : t.callers.adoptHelp}
          />
        )}
        {isEdited && <CheckForm item={item} criterion={number} present={command ?? ""} />}
      </div>
      {takesChecks(item) && (
        <IconButton
          label={check === null ? t.proof.giveCheck(number) : t.proof.editCheck(number)}
          icon={check === null ? SquareTerminal : Pencil}
          onPress={() => beginCheck(item.id, number)}
        />
      )}
    </li>
  );
}

/** The Agent names a check by its command, in backticks. */
function Wording({ text, check }: Pick<CriterionView, "text" | "check">): ReactNode {
  const quoted = `\`${check}\``;
  if (check === null || !text.startsWith(quoted)) return <LongText text={text} look="prose" />;
  return (
    <p className="prose">
      <code>{check}</code>
      {text.slice(quoted.length)}
    </p>
  );
}

function pathsOf(flag: Flag, ground: Ground | undefined): Paths | undefined {
  if (ground?.type !== "check") return undefined;
  const { tests, altered, wrote } = ground.scene;
  const named: Partial<Record<Flag, Paths>> = { tests_changed: tests, check_changed: altered, wrote };
  return named[flag];
}

function FlagLine({ flag, ground }: { flag: Flag; ground: Ground | undefined }): ReactNode {
  const t = useText();
  const paths = pathsOf(flag, ground);
  let help = t.proof.flagHelp[flag];
  if (flag === "stale" && ground?.type === "judgement") help = t.proof.staleJudgement;
  if (flag === "tests_changed" && ground?.type === "check" && ground.scene.grown) help = t.proof.testsGrown;
  return (
    <li>
      <FlagIcon />
      <p>
        <strong>{t.proof.flag[flag]}</strong> {help} {paths && <PathList paths={paths} />}
      </p>
    </li>
  );
}

interface AdoptProps {
  item: ItemView;
  criterion: number;
  command: string;
  /** Says who proposed it. */
  help: string;
}

function Adopt({ item, criterion, command, help }: AdoptProps): ReactNode {
  const t = useText();
  const { send, isDisabled } = useChange(complain);
  return (
    <div className="toolbar">
      <p className="help">{help}</p>
      <Button isDisabled={isDisabled} onPress={() => void send(item, { type: "adopt", criterion, command })}>
        {t.proof.adopt}
      </Button>
    </div>
  );
}
