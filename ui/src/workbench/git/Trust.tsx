import type { ReactNode } from "react";
import type { Place } from "../../api/generated";
import { Ago } from "../../components/Ago";
import { Note, Unanswered } from "../../components/feedback";
import { Fold } from "../../components/Fold";
import { LongText } from "../../components/LongText";
import { useText } from "../../i18n";
import { ActButton } from "./ActButton";
import { useSetup } from "./queries";

/** Shows the settings and hooks that a Run changed, before `git` runs on them. */
export function Trust({ place }: { place: Place }): ReactNode {
  const t = useText();
  const query = useSetup(place);
  if (!query.data) return <Unanswered query={query} />;
  const { digest, files } = query.data;
  return (
    <>
      <Note tone="warning">
        <p>{t.git.untrusted}</p>
        <div className="buttons">
          <ActButton place={place} op={{ type: "trust", digest }} label={t.git.trust} />
        </div>
      </Note>
      <ul aria-label={t.git.setup}>
        {files.map(({ path, at, text }, order) => (
          <li key={path}>
            <Fold
              startsOpen={order === 0}
              summary={
                <>
                  <bdi className="clip code">{path}</bdi>{" "}
                  <span className="end">
                    <Ago at={at} />
                  </span>
                </>
              }
            >
              {text === null ? <p className="help">{t.git.unshown}</p> : <LongText text={text} />}
            </Fold>
          </li>
        ))}
      </ul>
    </>
  );
}
