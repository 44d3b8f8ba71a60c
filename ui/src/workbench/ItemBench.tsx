import { useMemo, type ReactNode } from "react";
import type { ItemView, Place } from "../api/generated";
import { useText } from "../i18n";
import type { BenchRoute } from "../shell/route";
import { Workbench, type Choice } from "./Workbench";

interface Props {
  item: ItemView;
  route: BenchRoute;
  width: number | string;
}

export function ItemBench({ item, route: { tab, action }, width }: Props): ReactNode {
  const t = useText();
  const place = useMemo((): Place => ({ type: "item", item: item.id, action }), [item.id, action]);
  const worktrees = item.actions.filter(({ worktree }) => worktree && !worktree.removed).map(({ number }) => number);
  const numbers = [...new Set([...worktrees, ...(action === undefined ? [] : [action])])];
  const choiceOf = (number?: number): Choice => ({
    name: number === undefined ? t.workbench.itemFolder : t.workbench.worktreeOf(number),
    place: { type: "item", item: item.id, action: number },
  });
  const fate = item.actions.find(({ number }) => number === action)?.worktree?.fate.type;
  return (
    <Workbench
      {...{ place, tab, width }}
      choices={[choiceOf(), ...numbers.map(choiceOf)]}
      signs={[item.folder, item.worktree?.removed, item.worktree?.fate.type, ...worktrees]}
      warning={fate && fate !== "apart" ? t.workbench.spent[fate] : undefined}
    />
  );
}
