import type { ReactNode } from "react";
import type { Access } from "../api/generated";
import { Field, Switch } from "../components/fields";
import { Fold } from "../components/Fold";
import { useText } from "../i18n";
import { AccessField } from "./AccessField";
import { goesToForge, type ItemDraft } from "./draft";

interface Props {
  draft: ItemDraft;
  usualAccess: Access;
  edit: (edits: Partial<ItemDraft>) => void;
}

/** Where the work happens, and what it may touch. Folded, it still says what is chosen. */
export function PlaceFields({ draft, usualAccess, edit }: Props): ReactNode {
  const t = useText();
  const access = draft.access ?? usualAccess;
  const isBoundForForge = goesToForge(draft);
  const summary = (
    <>
      {t.create.place}{" "}
      <span className={access === "full" ? "end tone-warning" : "end"}>
        {t.create.accesses[access]} · {draft.isolates || isBoundForForge ? t.create.inWorktree : t.create.inFolder}
      </span>
    </>
  );
  return (
    <Fold summary={summary} startsOpen={Boolean(draft.setup || (draft.isolates && draft.base && !isBoundForForge))}>
      <div className="stack options">
        <AccessField value={access} onChange={(chosen) => edit({ access: chosen })} />
        {isBoundForForge ? (
          <p className="help">{t.pull.alwaysApart}</p>
        ) : (
          <Switch
            label={t.create.isolate}
            help={t.create.isolateHelp}
            isOn={draft.isolates}
            onChange={(isolates) => edit({ isolates })}
          />
        )}
        <div className="pair even">
          {draft.isolates && !isBoundForForge && (
            <Field
              isCode
              label={t.create.base}
              hint={t.create.baseHint}
              help={t.create.baseHelp}
              value={draft.base}
              onChange={(base) => edit({ base })}
            />
          )}
          <Field
            isCode
            label={t.create.setup}
            hint={t.create.setupHint}
            help={t.create.setupHelp}
            value={draft.setup}
            onChange={(setup) => edit({ setup })}
          />
        </div>
      </div>
    </Fold>
  );
}
