// What shows in place of an Agent that cannot be reached.
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useAgentRow, useConnection } from "../api/agents";
import { reconnect } from "../api/client";
import { selected, type Agent } from "../api/selection";
import { Button } from "../components/Button";
import { Note, Working } from "../components/feedback";
import { complain } from "../components/toast";
import { useText } from "../i18n";
import { DrawerButton } from "../shell/Sidebar";
import { manageAgents } from "./AgentPicker";
import { nameOf } from "./parts";
import { switchTo } from "./switching";

/** The outcome of a try comes as a signal, and may look like the last. So that a press is seen to act, it lasts this long. */
const TRY_MILLIS = 800;

export function TryButton({ agent }: { agent: Agent }): ReactNode {
  const t = useText();
  const isConnecting = useAgentRow(agent)?.state === "connecting";
  const { mutate, isPending } = useMutation({
    mutationFn: () => Promise.all([reconnect(agent), new Promise((resolve) => setTimeout(resolve, TRY_MILLIS))]),
    onError: complain,
  });
  return (
    <Button isPending={isPending || isConnecting} onPress={() => mutate()}>
      {t.agents.tryNow}
    </Button>
  );
}

export function LinkNote(): ReactNode {
  const t = useText();
  const agent = selected();
  const { state, problem } = useConnection();
  const needsPerson = useAgentRow()?.needsPerson;
  if (state !== "lost") return null;
  if (agent === null)
    return (
      <Note tone="warning">
        <strong>{t.failure.lost}</strong> {problem}
      </Note>
    );
  return (
    <Note tone="warning" aside={<TryButton agent={agent} />}>
      <strong>{t.agents.lost(agent)}</strong> {t.agents.stale} {needsPerson ? t.agents.needsYou : t.agents.retries}
      <p className="soft link-problem">{problem}</p>
    </Note>
  );
}

export function LinkBanner(): ReactNode {
  return (
    useConnection(({ state }) => state === "lost") && (
      <div className="banner link-banner">
        <LinkNote />
      </div>
    )
  );
}

/** The page of an Agent of which nothing is known yet. */
export function Unreached(): ReactNode {
  const t = useText();
  const name = nameOf(t, selected());
  const isLost = useConnection(({ state }) => state === "lost");
  return (
    <>
      <header className="bar">
        <DrawerButton />
        <h1 className="clip">{name}</h1>
      </header>
      <div className="empty late">
        {isLost ? <p>{t.agents.unreached(name)}</p> : <Working>{t.agents.connecting(name)}</Working>}
        <div className="buttons">
          {selected() !== null && <Button onPress={() => switchTo(null)}>{t.agents.toLocal}</Button>}
          <Button onPress={manageAgents}>{t.agents.manage}</Button>
        </div>
      </div>
    </>
  );
}

export function UnknownAgent({ agent }: { agent: string }): ReactNode {
  const t = useText();
  return (
    <main className="first-run">
      <div className="stack">
        <header>
          <h1>{t.agents.unknown(agent.slice(0, 40))}</h1>
          <p className="soft">{t.agents.unknownHelp}</p>
        </header>
        <div className="buttons">
          <Button autoFocus look="primary" onPress={() => switchTo(null)}>
            {t.agents.toLocal}
          </Button>
          <Button onPress={() => switchTo(null, { type: "settings", tab: "agents" })}>{t.agents.manage}</Button>
        </div>
      </div>
    </main>
  );
}
