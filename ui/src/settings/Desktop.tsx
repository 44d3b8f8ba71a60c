import { useMutation, useQuery } from "@tanstack/react-query";
import { BellRing, Power } from "lucide-react";
import type { ReactNode } from "react";
import { keys, refresh } from "../api/cache";
import { ask } from "../api/client";
import type { Settings } from "../api/generated";
import { useOverview } from "../api/overview";
import { useSettings } from "../api/queries";
import { selected } from "../api/selection";
import { Button } from "../components/Button";
import { Note } from "../components/feedback";
import { announce, complain } from "../components/toast";
import { useText } from "../i18n";
import { quit, standing, STANDING, startAtLogin } from "../shell/desktop";
import { SwitchControl, TextControl } from "./controls";
import { Changes, Group, KeyRow, Row } from "./parts";
import { LINES, textAt, valueAt, WORDS, type Codec } from "./values";

/** A command may have several lines. */
const SCRIPT: Codec = { ...WORDS, isLines: true };
const [SHOWN, COMMAND] = [
  ["notifications", "desktop"],
  ["notifications", "command"],
];

/** The `settings` are the local Agent's, whichever is selected. */
export function Desktop({ settings }: { settings: Settings }): ReactNode {
  const t = useText();
  const words = t.desktop;
  const agent = selected();
  const { data: own } = useSettings();
  // The system's own settings can change it too.
  const { data: desktop } = useQuery({ queryKey: STANDING, queryFn: standing, gcTime: 0 });
  const login = useMutation({ mutationFn: startAtLogin, onSettled: () => refresh(STANDING), onError: complain });
  const toggle = { agent: null, settings, control: SwitchControl, usual: true };
  const isShown = valueAt(settings, SHOWN) !== false;
  const notShown = isShown ? desktop?.notificationProblem : null;
  return (
    <>
      <Group label={words.background} help={desktop?.hasTray === false ? words.withoutTray : words.withTray}>
        <Row {...words.login}>
          <span className="switch">
            <input
              type="checkbox"
              role="switch"
              aria-label={words.login.label}
              checked={login.isPending ? login.variables : (desktop?.startsAtLogin ?? false)}
              onChange={({ target }) => login.mutate(target.checked)}
            />
          </span>
        </Row>
        <KeyRow {...toggle} {...words.awake} path={["work", "keep_awake"]} />
        <Row {...words.quitting}>
          <Button icon={Power} onPress={() => quit().catch(complain)}>
            {words.quit}
          </Button>
        </Row>
      </Group>
      <Group {...words.alerts}>
        <KeyRow {...toggle} {...words.notifications} path={SHOWN} />
        {agent === null && <Command {...{ settings, isShown, notShown }} />}
      </Group>
      {agent !== null && own && (
        <Changes>
          <Group label={t.agents.alertsOf(agent)} help={t.agents.alertsHelp}>
            <Command settings={own} {...{ isShown, notShown }} />
          </Group>
        </Changes>
      )}
    </>
  );
}

interface CommandProps {
  settings: Settings;
  /** Notifications are on. */
  isShown: boolean;
  notShown?: string | null;
}

/** Each Agent runs an alert command of its own. */
function Command({ settings, isShown, notShown }: CommandProps): ReactNode {
  const words = useText().desktop;
  const text = { settings, control: TextControl };
  return (
    <>
      <KeyRow {...text} {...words.command} codec={SCRIPT} path={COMMAND} hint="~/bin/tell-my-phone" />
      <KeyRow {...text} {...words.passEnv} codec={LINES} path={["notifications", "pass_env"]} hint="CHAT_TOKEN" />
      <Test isPossible={isShown || textAt(settings, COMMAND) !== ""} notShown={notShown} />
    </>
  );
}

function Test({ isPossible, notShown }: { isPossible: boolean; notShown?: string | null }): ReactNode {
  const words = useText().desktop;
  const { data: overview } = useOverview();
  const test = useMutation({
    mutationFn: () => ask("done", { type: "testAlert" }),
    onSuccess: () => announce(words.sent),
    onSettled: () => refresh(keys.overview),
    // Behind the saving of a command that was typed just now.
    scope: { id: "configure" },
  });
  const problem = test.isPending ? null : (overview?.hookProblem ?? test.error?.message);
  return (
    <>
      <Row label={words.test.label} help={isPossible ? words.test.help : words.nowhere}>
        <Button icon={BellRing} isDisabled={!isPossible} isPending={test.isPending} onPress={() => test.mutate()}>
          {words.send}
        </Button>
      </Row>
      <div className="stack">
        {problem && <Note tone="bad">{problem}</Note>}
        {notShown && <Note tone="warning">{words.notShown(notShown)}</Note>}
      </div>
    </>
  );
}
