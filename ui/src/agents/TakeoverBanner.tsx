import { useEffect, useState, type ReactNode } from "react";
import { useAgentRow } from "../api/agents";
import { Note } from "../components/feedback";
import { useText } from "../i18n";

/** With nothing under way the work is taken over at once, and a notice would only flash. */
const UNNOTICED_MILLIS = 500;

/** While the window waits for a command's temporary Agent to give its home up. */
export function TakeoverBanner(): ReactNode {
  const row = useAgentRow();
  return row?.name === null && row.status?.host === "temporary" && <Takeover />;
}

function Takeover(): ReactNode {
  const t = useText();
  const [hasLasted, setLasted] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLasted(true), UNNOTICED_MILLIS);
    return () => clearTimeout(timer);
  }, []);
  return (
    hasLasted && (
      <div className="banner link-banner">
        <Note tone="info">
          <strong>{t.agents.takeover}</strong> {t.agents.takeoverHelp}
        </Note>
      </div>
    )
  );
}
