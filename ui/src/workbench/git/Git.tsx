import { ArrowDown, ArrowUp, GitBranch, RefreshCw } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button as AriaButton, Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import type { GitStatus, Place } from "../../api/generated";
import { LayoutButton } from "../../changes/layout";
import { shortCommit } from "../../components/commits";
import { Unanswered } from "../../components/feedback";
import { useText } from "../../i18n";
import { ActButton } from "./ActButton";
import { Branches } from "./Branches";
import "./git.css";
import { History } from "./History";
import { Outcome, Unfinished } from "./Outcome";
import { useLiveStatus, useStatus } from "./queries";
import { Trust } from "./Trust";
import { Uncommitted } from "./Uncommitted";

export function Git({ place }: { place: Place }): ReactNode {
  const t = useText();
  const query = useStatus(place);
  const status = query.error && query.error.code !== "disconnected" ? undefined : query.data;
  useLiveStatus(place, status);
  if (!status) {
    return (
      <div className="git git-panel">
        <Outcome place={place} />
        {query.error?.code === "untrusted" ? <Trust place={place} /> : <Unanswered query={query} />}
      </div>
    );
  }
  const changed = status.conflicts.count + status.staged.count + status.unstaged.count;
  return (
    <Tabs className="git">
      <Heading place={place} status={status} />
      <div className="git-notes">
        <Outcome place={place} status={status} />
        <Unfinished place={place} status={status} />
      </div>
      <div className="git-views">
        <TabList className="tabs" aria-label={t.git.views}>
          <Tab id="uncommitted">
            {t.git.uncommitted}
            {changed > 0 && (
              <span className="count" aria-hidden>
                {t.format.number(changed)}
              </span>
            )}
          </Tab>
          <Tab id="history">{t.git.history}</Tab>
        </TabList>
        <LayoutButton />
      </div>
      <TabPanel id="uncommitted" className="git-panel">
        <Uncommitted place={place} status={status} />
      </TabPanel>
      <TabPanel id="history" className="git-panel">
        <History place={place} />
      </TabPanel>
    </Tabs>
  );
}

function Heading({ place, status }: { place: Place; status: GitStatus }): ReactNode {
  const t = useText();
  const [isChoosing, setChoosing] = useState(false);
  const { branch, commit, upstream } = status;
  const name = branch ?? t.git.detached(shortCommit(commit ?? ""));
  const count = (n = 0): ReactNode => n > 0 && <span className="count"> {t.format.number(n)}</span>;
  return (
    <div className="git-heading">
      <AriaButton
        className="button plain git-branch"
        aria-label={t.git.branchIs(name)}
        onPress={() => setChoosing(true)}
      >
        <GitBranch />
        <bdi className="clip">{name}</bdi>
      </AriaButton>
      <span className="clip help" title={upstream?.name}>
        {upstream?.gone ? t.git.gone(upstream.name) : upstream?.name}
      </span>
      <ActButton place={place} op={{ type: "fetch" }} label={t.git.fetch} icon={RefreshCw} look="quiet" />
      <ActButton place={place} op={{ type: "pull" }} label={t.git.pull} icon={ArrowDown} look="quiet">
        {count(upstream?.behind)}
      </ActButton>
      <ActButton place={place} op={{ type: "push" }} label={t.git.push} icon={ArrowUp} look="quiet">
        {count(upstream?.ahead)}
      </ActButton>
      {isChoosing && <Branches place={place} onClose={() => setChoosing(false)} />}
    </div>
  );
}
