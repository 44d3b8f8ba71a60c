import type { ReactNode } from "react";
import type { Limits, Settings } from "../api/generated";
import { LIMITS } from "../components/limits";
import { optionsOf } from "../components/pickers";
import { useText } from "../i18n";
import { Assignment } from "./Assignment";
import { ChoiceControl, Problem, SwitchControl, TextControl } from "./controls";
import { Group, KeyRow } from "./parts";
import { DECIMAL, LINES, valueAt, WHOLE, type Path } from "./values";

const SLOTS = Array.from({ length: 12 }, (_, place) => ({ id: String(place + 1), name: String(place + 1) }));

export function Work({ settings }: { settings: Settings }): ReactNode {
  const t = useText();
  const words = t.settings.work;
  const whole = { settings, control: TextControl, codec: WHOLE };
  const lines = { settings, control: TextControl, codec: LINES };
  const toggle = { settings, control: SwitchControl };
  const choice = { settings, control: ChoiceControl };
  const accesses = optionsOf(words.accesses);
  return (
    <>
      <Group label={words.running}>
        <KeyRow
          {...choice}
          {...words.slots}
          path={["work", "max_concurrent_actions"]}
          options={SLOTS}
          usual="3"
          toValue={Number}
        />
        <KeyRow {...whole} {...words.checkTimeout} path={["work", "check_timeout"]} hint="1,800" />
        <KeyRow {...toggle} {...words.memory} path={["work", "memory"]} usual />
      </Group>
      <Group {...words.budgets}>
        <Budgets settings={settings} />
        <KeyRow {...whole} {...words.daily} path={["budget", "daily_tokens"]} hint={words.noCap} />
        <KeyRow {...whole} {...words.cacheWeight} codec={DECIMAL} path={["budget", "cache_read_weight"]} hint="0.1" />
      </Group>
      <Group {...words.assignment}>
        <Assignment settings={settings} />
        <KeyRow {...toggle} {...words.separate} path={["work", "separate_review"]} usual={false} />
      </Group>
      <Group label={words.commands}>
        <KeyRow {...choice} {...words.access} path={["work", "access"]} options={accesses} usual="workspace" />
        <KeyRow {...lines} {...words.writable} path={["commands", "writable"]} hint="~/.cache/my-tool" />
        <KeyRow {...lines} {...words.passEnv} path={["commands", "pass_env"]} hint="NPM_TOKEN" />
      </Group>
      <Group {...words.checkpoints}>
        <KeyRow {...whole} label={words.days} path={["checkpoints", "max_days"]} hint="30" />
        <KeyRow {...whole} label={words.megabytes} path={["checkpoints", "max_megabytes"]} hint="2,000" />
      </Group>
    </>
  );
}

function Budgets({ settings }: { settings: Settings }): ReactNode {
  const t = useText();
  const kinds = [
    { name: t.settings.work.usual, table: ["budget"], limits: settings.defaults.limits },
    { name: t.create.overnight, table: ["budget", "overnight"], limits: settings.defaults.overnightLimits },
  ];
  const pathOf = (table: Path, limit: keyof Limits): Path => [
    ...table,
    limit === "runRequests" ? "run_requests" : limit,
  ];
  return (
    <div className="setting-grid budgets">
      <div className="heads" aria-hidden>
        <span />
        {kinds.map(({ name }) => (
          <span key={name}>{name}</span>
        ))}
      </div>
      {LIMITS.map((limit) => (
        <div key={limit}>
          <span className="setting-name">{t.limits[limit]}</span>
          {kinds.map(({ name, table, limits }) => (
            <TextControl
              key={name}
              settings={settings}
              path={pathOf(table, limit)}
              label={`${t.limits[limit]}, ${name}`}
              codec={WHOLE}
              // The Agent names the limit that is in force, which is the default only while none is written.
              hint={valueAt(settings, pathOf(table, limit)) === undefined ? WHOLE.show(limits[limit], t) : ""}
            />
          ))}
          {kinds.map(({ name, table }) => (
            <Problem key={name} path={pathOf(table, limit)} />
          ))}
        </div>
      ))}
    </div>
  );
}
