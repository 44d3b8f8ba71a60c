// The ways from an item's page into the viewer. They load none of its code.
import { createContext, use, useCallback, useMemo, type ReactNode } from "react";
import type { ActionView, ItemView, Place } from "../../api/generated";
import { LocalLinks, type OpenerOf } from "../../components/Link";
import { openFile } from "../route";
import { fileOfLink } from "./paths";

/** Where the files that are named here can be opened, if anywhere. */
const Whereabouts = createContext<Place | undefined>(undefined);

interface Props {
  item: ItemView;
  /** Whose words these are. An isolated Action's files are in its worktree until that is merged. */
  action?: ActionView;
  children: ReactNode;
}

/** Within it, a link to a file in the item's folder opens that file. One that leads elsewhere stays text. */
export function ItemLinks({ item: { id, folder }, action, children }: Props): ReactNode {
  const tree = action?.worktree;
  const isApart = tree ? tree.fate.type !== "merged" : false;
  const isGone = isApart && tree?.removed === true;
  const number = isApart ? action?.number : undefined;
  const root = tree?.folder ?? folder;
  const place = useMemo(
    (): Place | undefined => (isGone ? undefined : { type: "item", item: id, action: number }),
    [id, number, isGone],
  );
  const openerOf = useCallback<OpenerOf>(
    (href) => {
      const file = fileOfLink(href, root);
      return place && file && (() => openFile(place, file.path, file.line));
    },
    [place, root],
  );
  return (
    <Whereabouts value={place}>
      <LocalLinks value={openerOf}>{children}</LocalLinks>
    </Whereabouts>
  );
}

interface LinkProps {
  /** One that the Agent found inside the folder of the `ItemLinks` around it. */
  path: string;
  /** The file opens at once, and goes to this line when it is known. */
  findLine?: () => Promise<number | undefined>;
}

export function FileLink({ path, findLine }: LinkProps): ReactNode {
  const place = use(Whereabouts);
  if (!place) return <code>{path}</code>;
  const open = async (): Promise<void> => {
    openFile(place, path);
    const opened = location.hash;
    // The file is of use without its line, so a failure is not worth a word.
    const line = await findLine?.().catch(() => undefined);
    if (line !== undefined && location.hash === opened) openFile(place, path, line);
  };
  return (
    <button className="file-link clip code" title={path} onClick={() => void open()}>
      <bdi>{path}</bdi>
    </button>
  );
}
