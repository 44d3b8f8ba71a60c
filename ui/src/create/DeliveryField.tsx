import type { ReactNode } from "react";
import type { Target } from "../api/generated";
import { Field } from "../components/fields";
import { optionsOf, Picker } from "../components/pickers";
import { useText } from "../i18n";
import type { ItemDraft } from "./draft";

const EARLIER = "earlier ";

interface Props {
  draft: ItemDraft;
  earlier: string[];
  edit: (edits: Partial<ItemDraft>) => void;
}

/** One row: a built-in target, or Custom with its words beside it. Earlier words are in the same menu. */
export function DeliveryField({ draft: { target, custom }, earlier, edit }: Props): ReactNode {
  const t = useText();
  const options = [
    ...optionsOf({ ...t.target, custom: t.create.custom }),
    ...earlier.map((name) => ({ id: EARLIER + name, name })),
  ];
  const choose = (id: string): void =>
    edit(
      id.startsWith(EARLIER)
        ? { target: "custom", custom: id.slice(EARLIER.length), isTargetChosen: true }
        : { target: id as Target | "custom", isTargetChosen: true },
    );
  return (
    <div className="field">
      <div className="beside delivery">
        <Picker label={t.create.delivery} options={options} value={target} onChange={choose} />
        {target === "custom" && (
          <Field
            aria-label={t.create.customLabel}
            hint={t.create.customHint}
            value={custom}
            onChange={(words) => edit({ custom: words })}
          />
        )}
      </div>
      <p className="help">{t.create.deliveryHelp[target]}</p>
    </div>
  );
}
