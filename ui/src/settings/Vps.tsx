import type { ReactNode } from "react";
import type { Settings } from "../api/generated";
import { Fold } from "../components/Fold";
import { Markdown } from "../components/Markdown";
import { useText } from "../i18n";

export function Vps({ settings: { vps, path } }: { settings: Settings }): ReactNode {
  const t = useText();
  return (
    <>
      <ul>
        {vps.map(({ name, capabilities, model, effort, persona }) => {
          const traits = [
            ...capabilities.map((type) => t.action.type[type]),
            model,
            effort && t.action.efforts[effort],
          ];
          const summary = (
            <>
              <strong className="tool-name clip">{name}</strong>{" "}
              <span className="end">{traits.filter(Boolean).join(" · ")}</span>
            </>
          );
          return (
            <li key={name}>
              <Fold summary={summary}>
                <div className="record soft">
                  <Markdown text={persona} />
                </div>
              </Fold>
            </li>
          );
        })}
      </ul>
      <p className="help">{t.settings.vpsHelp(path)}</p>
    </>
  );
}
