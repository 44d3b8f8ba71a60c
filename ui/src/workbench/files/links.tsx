// The ways from an item's page into the viewer. They load none of its code.
import { useCallback, type ReactNode } from "react";
import { LocalLinks, type OpenerOf } from "../../components/Link";
import { openFile } from "../route";
import { fileOfLink } from "./paths";

/** Within it, a link to a file in the item's folder opens that file. One that leads elsewhere stays text. */
export function ItemLinks({
  item,
  folder,
  children,
}: {
  item: string;
  folder: string;
  children: ReactNode;
}): ReactNode {
  const openerOf = useCallback<OpenerOf>(
    (href) => {
      const file = fileOfLink(href, folder);
      return file && (() => openFile({ type: "item", item }, file.path, file.line));
    },
    [item, folder],
  );
  return <LocalLinks value={openerOf}>{children}</LocalLinks>;
}

/** `path` is one that the Agent found inside the item's folder. */
export function OutputLink({ item, path }: { item: string; path: string }): ReactNode {
  return (
    <button className="file-link clip code" title={path} onClick={() => openFile({ type: "item", item }, path)}>
      <bdi>{path}</bdi>
    </button>
  );
}
