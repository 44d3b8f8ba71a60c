import type { ReactNode } from "react";
import { ActionLink } from "../action/ActionRow";
import type { ItemView } from "../api/generated";
import { useText } from "../i18n";

interface Props {
  item: string;
  action: number | null;
  children: ReactNode;
}

/** One thing that holds the item up, with the way to its Action. */
export function Blocker({ item, action, children }: Props): ReactNode {
  return (
    <div className="blocker">
      <p className="clamp" dir="auto">
        {children}
      </p>
      {action !== null && <ActionLink item={item} number={action} />}
    </div>
  );
}

export function DeliveryGaps({ item }: { item: ItemView }): ReactNode {
  const t = useText();
  return item.delivery.gaps.map((gap, place) => (
    <Blocker key={place} item={item.id} action={gap.type === "unmerged" ? gap.action : null}>
      {t.item.deliveryGap[gap.type]}
    </Blocker>
  ));
}
