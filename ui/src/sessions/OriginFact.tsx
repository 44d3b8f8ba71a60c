import type { ReactNode } from "react";
import type { Origin } from "../api/generated";
import { useSession } from "../api/sessions";
import { Fact } from "../components/Facts";
import { Fold } from "../components/Fold";
import { LongText } from "../components/LongText";
import { useText } from "../i18n";
import { href } from "../shell/route";
import { routeTo } from "./memory";

/** The Session that an item came from. */
export function OriginFact({ origin }: { origin: Origin }): ReactNode {
  const t = useText();
  const { data, error } = useSession(origin.session);
  const title = data?.title ?? origin.title ?? t.sessions.untitled;
  return (
    <Fact name={t.origin.name}>
      <p>
        {error?.code === "not_found" ? (
          <>
            <bdi>{title}</bdi> <span className="faint">{t.origin.deleted}</span>
          </>
        ) : (
          <a className="inline-link" href={href(routeTo(origin.session))}>
            <bdi>{title}</bdi>
          </a>
        )}
        {origin.vp && <span className="faint"> · {t.origin.by(origin.vp)}</span>}
      </p>
      {origin.context && (
        <Fold summary={t.origin.context}>
          <LongText text={origin.context} />
        </Fold>
      )}
    </Fact>
  );
}
