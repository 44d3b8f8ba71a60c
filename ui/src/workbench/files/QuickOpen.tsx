import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { File } from "lucide-react";
import { useEffect, useId, useState, type KeyboardEvent, type ReactNode } from "react";
import { Dialog, Modal, ModalOverlay } from "react-aria-components";
import { ask } from "../../api/client";
import { isEnter } from "../../components/fields";
import { useText } from "../../i18n";
import { desks, edit } from "./desk";
import { folderOf, nameOf, visible } from "./paths";
import type { Site } from "./requests";

export function QuickOpen({ site, onClose }: { site: Site; onClose: () => void }): ReactNode {
  const t = useText();
  const id = useId();
  const [typed, setTyped] = useState("");
  const [place, setPlace] = useState(0);
  // An Enter that comes before the answer waits for it, so that it never opens what no longer matches.
  const [isTaken, setTaken] = useState(false);
  const [, query = "", digits] = /^(.*?)(?::(\d{0,9}))?$/.exec(typed.trim()) ?? [];
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ["find", site.folder, query],
    queryFn: () =>
      ask("foundFiles", { type: "files", place: site.place, op: { type: "find", query, reuse: query !== "" } }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const recent = query === "" ? desks.read(site.folder).tabs.toReversed() : [];
  const paths = [...new Set([...recent, ...(data?.paths ?? [])])];
  const [chosen, line] = [paths[place], Number(digits) || undefined];
  const isDue = isTaken && !isPlaceholderData;
  useEffect(() => {
    if (!isDue || chosen === undefined) return;
    onClose();
    edit(site, chosen, line);
  }, [isDue, chosen, line, site, onClose]);
  useEffect(() => void document.getElementById(`${id}-${place}`)?.scrollIntoView({ block: "nearest" }), [id, place]);
  const hear = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: paths.length - 1 }[event.key];
    if (isEnter(event)) setTaken(true);
    else if (step !== undefined && paths.length > 0) setPlace((place + step) % paths.length);
    else return;
    event.preventDefault();
  };
  return (
    <ModalOverlay className="scrim" isOpen isDismissable onOpenChange={onClose}>
      <Modal className="sheet palette quick-open">
        <Dialog aria-label={t.browse.find}>
          <input
            autoFocus
            role="combobox"
            aria-label={t.browse.find}
            aria-expanded={paths.length > 0}
            aria-controls={id}
            aria-activedescendant={chosen === undefined ? undefined : `${id}-${place}`}
            placeholder={t.browse.findHint}
            spellCheck={false}
            value={typed}
            onKeyDown={hear}
            onChange={({ target }) => {
              setTyped(target.value);
              setPlace(0);
              setTaken(false);
            }}
          />
          <div id={id} role="listbox" aria-label={t.browse.tree} hidden={paths.length === 0}>
            {paths.map((path, at) => (
              <div
                key={path}
                id={`${id}-${at}`}
                role="option"
                className="option"
                aria-selected={at === place}
                data-focused={at === place || undefined}
                onClick={() => {
                  onClose();
                  edit(site, path, line);
                }}
              >
                <File />
                <bdi className="clip">{visible(nameOf(path))}</bdi>{" "}
                <bdi className="clip soft">{visible(folderOf(path))}</bdi>
              </div>
            ))}
          </div>
          {paths.length === 0 && (
            <p className="empty">{error?.message ?? (data ? t.browse.noFile : t.common.loading)}</p>
          )}
          {data?.truncated && <p className="help">{t.browse.tooManyNames}</p>}
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
