import type { ReactNode } from "react";
import { ActionLink } from "../action/ActionRow";
import type { Assumption } from "../api/generated";
import { useText } from "../i18n";

/** What models chose where they could have asked. */
export function Assumptions({ item, assumptions }: { item: string; assumptions: Assumption[] }): ReactNode {
  const t = useText();
  return (
    assumptions.length > 0 && (
      <div className="assumptions">
        <p className="label">{t.proof.assumptions}</p>
        <ul aria-label={t.proof.assumptions}>
          {assumptions.map(({ action, text }, place) => (
            <li key={place}>
              <bdi className="prose">{text}</bdi>{" "}
              {action === null ? (
                <span className="help">{t.speaker.coordinator}</span>
              ) : (
                <ActionLink item={item} number={action} />
              )}
            </li>
          ))}
        </ul>
      </div>
    )
  );
}
