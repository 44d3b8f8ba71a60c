import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../components/Button";
import { useText } from "../../i18n";
import { visible } from "./paths";
import { hasOwnEditor, openInEditor, type Site } from "./requests";

interface Props {
  site: Site;
  path: string;
  facts: (string | false | undefined)[];
  /** Where the user's own editor is to open. */
  line?: () => number | undefined;
  children?: ReactNode;
}

export function FileBar({ site, path, facts, line, children }: Props): ReactNode {
  const t = useText();
  return (
    <div className="files-bar file-bar">
      <bdi className="clip" title={path}>
        {visible(path)}
      </bdi>
      <span className="clip">{facts.filter(Boolean).join(" · ")}</span>
      {children}
      {hasOwnEditor() && (
        <IconButton
          label={t.browse.ownEditor}
          icon={ExternalLink}
          onPress={() => openInEditor(site.place, path, line?.())}
        />
      )}
    </div>
  );
}
