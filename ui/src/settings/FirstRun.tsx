import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import logo from "../../../icons/icon.svg";
import type { Settings } from "../api/generated";
import { Button } from "../components/Button";
import { Note } from "../components/feedback";
import { useText } from "../i18n";
import { go } from "../shell/route";
import { ProviderForm } from "./ProviderForm";
import { useTour } from "./tour";

export const useFirstRun = create(() => ({ isSkipped: false }));

export function FirstRun({ settings }: { settings: Settings }): ReactNode {
  const t = useText();
  const tour = useTour();
  const skip = (): void => {
    useFirstRun.setState({ isSkipped: true });
    go({ page: "board" });
  };
  return (
    <main className="first-run">
      <div className="stack">
        <header>
          <img src={logo} alt="" />
          <h1>{t.welcome.title}</h1>
          <p className="soft">{t.welcome.lead}</p>
        </header>
        {settings.problem && <Note tone="bad">{settings.problem}</Note>}
        <ProviderForm settings={settings} onSaved={() => go({ page: "board" })}>
          <Button look="quiet" onPress={skip}>
            {t.welcome.skip}
          </Button>
        </ProviderForm>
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
