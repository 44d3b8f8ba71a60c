import type { ReactNode } from "react";
import { Note } from "../components/feedback";
import { Field } from "../components/fields";
import { repeats, type Edit, type ItemDraft } from "../create/draft";
import { useText } from "../i18n";
import { RouteNote } from "./RouteNote";
import type { Continued } from "./state";

interface Props {
  draft: ItemDraft;
  workspace: string;
  continued?: Continued;
  edit: Edit;
}

/** What the dialog adds for a target on a forge. */
export function ForgeFields({ draft, workspace, continued, edit }: Props): ReactNode {
  const t = useText();
  if (continued) return <Note tone="info">{t.pull.continues(continued.number)}</Note>;
  return (
    <div className="field forge-fields">
      <Field isCode label={t.pull.base} hint={t.pull.baseHint} value={draft.base} onChange={(base) => edit({ base })} />
      <RouteNote path={workspace.trim()} base={draft.base.trim()} />
      {!repeats(draft) && <p className="help">{t.pull.issueHint}</p>}
    </div>
  );
}
