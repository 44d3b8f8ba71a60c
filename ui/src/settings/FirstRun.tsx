import { Play } from "lucide-react";
import type { ReactNode } from "react";
import logo from "../../../icons/icon.svg";
import { AgentPicker } from "../agents/AgentPicker";
import { LinkNote } from "../agents/link";
import type { Settings } from "../api/generated";
import { selected } from "../api/selection";
import { Button } from "../components/Button";
import { Note } from "../components/feedback";
import { useText } from "../i18n";
import { go } from "../shell/route";
import { Changes } from "./parts";
import { ProviderForm } from "./ProviderForm";
import { useFirstRun } from "./skipping";
import { useTour } from "./tour";

export function FirstRun({ settings }: { settings: Settings }): ReactNode {
  const t = useText();
  const tour = useTour();
  const agent = selected();
  const skip = (): void => {
    useFirstRun.setState({ isSkipped: true });
    go({ page: "board" });
  };
  return (
    <main className="first-run">
      <div className="stack">
        <header>
          <div className="first-run-top">
            <img src={logo} alt="" />
            <AgentPicker isBadged />
          </div>
          <h1>{agent === null ? t.welcome.title : t.agents.welcome(agent)}</h1>
          <p className="soft">{agent === null ? t.welcome.lead : t.agents.welcomeHelp}</p>
        </header>
        <LinkNote />
        {settings.problem && <Note tone="bad">{settings.problem}</Note>}
        <Changes>
          <ProviderForm settings={settings} onSaved={() => go({ page: "board" })}>
            <Button look="quiet" onPress={skip}>
              {t.welcome.skip}
            </Button>
          </ProviderForm>
        </Changes>
        <section className="tour">
          <div>
            <h2>{t.welcome.tourTitle}</h2>
            <p className="soft">{t.welcome.tourHelp}</p>
          </div>
          <Button icon={Play} {...tour}>
            {t.welcome.tour}
          </Button>
        </section>
      </div>
    </main>
  );
}
