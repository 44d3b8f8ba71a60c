import { PanelLeft, X } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { useShallow } from "zustand/shallow";
import { IconButton } from "../../components/Button";
import { Confirm } from "../../components/Confirm";
import { catchFocus } from "../../components/focus";
import { useText } from "../../i18n";
import { closeTabs, desks, edit } from "./desk";
import { folderOf, nameOf, visible } from "./paths";
import type { Site } from "./requests";
import { everyUnsaved, useUnsaved } from "./unsaved";

export function FileTabs({ site, shown, onBack }: { site: Site; shown: string | null; onBack: () => void }): ReactNode {
  const t = useText();
  const unsaved = useUnsaved(
    useShallow((state) => everyUnsaved(state).flatMap((one) => (one.folder === site.folder ? one.path : []))),
  );
  // No unsaved edit is ever without a tab.
  const tabs = [...new Set([...desks.use(site.folder).tabs, ...unsaved])];
  const [closing, setClosing] = useState<string | null>(null);
  const strip = useRef<HTMLUListElement>(null);
  useEffect(() => {
    strip.current?.querySelector("[data-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [shown, tabs.length]);
  const close = (path: string): void => {
    const tree = strip.current?.closest(".files")?.querySelector<HTMLElement>(".tree");
    closeTabs(site, [path]);
    catchFocus(tree ?? null);
  };
  const askToClose = (path: string): void => (unsaved.includes(path) ? setClosing(path) : close(path));
  return (
    <div className="files-bar file-tabs" hidden={tabs.length === 0}>
      <IconButton label={t.browse.toTree} icon={PanelLeft} onPress={onBack} />
      <ul
        ref={strip}
        aria-label={t.browse.tabs}
        onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
      >
        {tabs.map((path) => {
          const name = visible(nameOf(path));
          const hasTwin = tabs.some((other) => other !== path && nameOf(other) === nameOf(path));
          return (
            <li
              key={path}
              data-current={path === shown || undefined}
              onAuxClick={({ button }) => button === 1 && askToClose(path)}
            >
              <button title={path} aria-current={path === shown} onClick={() => edit(site, path)}>
                <bdi className="clip">{name}</bdi>
                {hasTwin && <bdi className="clip soft">{visible(nameOf(folderOf(path)))}</bdi>}
                {unsaved.includes(path) && <span className="unsaved-dot" role="img" aria-label={t.browse.unsaved} />}
              </button>
              <button aria-label={t.browse.closeTab(name)} onClick={() => askToClose(path)}>
                <X />
              </button>
            </li>
          );
        })}
      </ul>
      {closing !== null && (
        <Confirm
          isLocal
          title={t.browse.discardTitle(visible(nameOf(closing)))}
          yes={t.browse.discard}
          no={t.common.cancel}
          onYes={() => close(closing)}
          onClose={() => setClosing(null)}
        >
          <p>{t.browse.discardHelp}</p>
        </Confirm>
      )}
    </div>
  );
}
