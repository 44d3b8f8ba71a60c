import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CaseSensitive, Regex, WholeWord } from "lucide-react";
import { useEffect, useId, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { VList, type VListHandle } from "virtua";
import { ask } from "../../api/client";
import type { FoundLine, FoundLines } from "../../api/generated";
import { IconButton } from "../../components/Button";
import { createDrafts } from "../../components/drafts";
import { isEnter } from "../../components/fields";
import { useSettled } from "../../components/settled";
import { useText } from "../../i18n";
import { openFile } from "../route";
import { edit } from "./desk";
import { folderOf, nameOf, visible } from "./paths";
import type { Site } from "./requests";

const SWITCHES = [
  ["matchCase", CaseSensitive],
  ["wholeWord", WholeWord],
  ["regex", Regex],
] as const;

const searches = createDrafts({ pattern: "", glob: "", matchCase: false, wholeWord: false, regex: false });

export function Search({ site, onLeave }: { site: Site; onLeave: () => void }): ReactNode {
  const t = useText();
  const typed = searches.use(site.folder);
  const query = { ...typed, pattern: useSettled(typed.pattern), glob: useSettled(typed.glob) };
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["search", site.folder, query],
    queryFn: () => ask("foundLines", { type: "files", place: site.place, op: { type: "search", ...query } }),
    enabled: query.pattern !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const found = query.pattern === "" || error ? undefined : data;
  const box = useRef<HTMLDivElement>(null);
  const hear = (event: KeyboardEvent): void => {
    if (isEnter(event) && query.pattern !== "") void refetch();
    if (event.key === "ArrowDown") box.current?.querySelector<HTMLElement>("[role=listbox]")?.focus();
  };
  const field = (name: "pattern" | "glob", label: string): ReactNode => (
    <input
      className="input"
      name={name}
      aria-label={label}
      placeholder={label}
      spellCheck={false}
      dir="auto"
      value={typed[name]}
      onKeyDown={hear}
      onChange={({ target }) => searches.edit(site.folder, { [name]: target.value })}
    />
  );
  return (
    <div
      className="file-search"
      role="search"
      ref={box}
      onKeyDown={({ key, nativeEvent }) => key === "Escape" && !nativeEvent.isComposing && onLeave()}
    >
      <div className="file-search-form">
        {field("pattern", t.browse.search)}
        <div>
          {field("glob", t.browse.glob)}
          {SWITCHES.map(([name, icon]) => (
            <IconButton
              key={name}
              label={t.browse[name]}
              icon={icon}
              aria-pressed={typed[name]}
              onPress={() => searches.edit(site.folder, { [name]: !typed[name] })}
            />
          ))}
        </div>
        <p className={error ? "help tone-bad" : "help"} role="status">
          {error?.message ??
            (isFetching ? t.browse.searching : found ? <Summary found={found} /> : t.browse.searchHelp)}
        </p>
      </div>
      {found && found.lines.length > 0 && <Results key={JSON.stringify(query)} site={site} lines={found.lines} />}
    </div>
  );
}

function Summary({ found: { lines, truncated, unread } }: { found: FoundLines }): ReactNode {
  const t = useText();
  const files = new Set(lines.map(({ path }) => path)).size;
  const count = lines.length === 0 ? t.browse.noLine : t.browse.found(lines.length, files);
  return [count, truncated && t.browse.cutShort, unread > 0 && t.browse.unread(unread)].filter(Boolean).join(" ");
}

function Results({ site, lines }: { site: Site; lines: FoundLine[] }): ReactNode {
  const t = useText();
  const id = useId();
  const list = useRef<VListHandle>(null);
  const [wanted, setWanted] = useState(0);
  const index = Math.min(wanted, lines.length - 1);
  const kept = useMemo(() => [index], [index]);
  useEffect(() => void list.current?.scrollToIndex(index, { align: "nearest" }), [index]);
  const hear = (event: KeyboardEvent): void => {
    const next = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: lines.length }[event.key];
    const line = lines[index];
    if (next !== undefined) setWanted(Math.min(Math.max(next, 0), lines.length - 1));
    else if (line && event.key === "Enter") edit(site, line.path, line.line);
    else if (line && event.key === " ") openFile(site.place, line.path, line.line);
    else return;
    event.preventDefault();
  };
  return (
    <VList
      ref={list}
      className="tree"
      role="listbox"
      tabIndex={0}
      aria-label={t.browse.results}
      aria-activedescendant={`${id}-${index}`}
      onKeyDown={hear}
      data={lines}
      keepMounted={kept}
    >
      {({ path, line, before, matched, after }, place) => (
        <div key={`${path}:${line}`}>
          {path !== lines[place - 1]?.path && (
            <div className="found-file" title={path} aria-hidden>
              <bdi className="clip">{visible(nameOf(path))}</bdi>
              <bdi className="clip faint">{visible(folderOf(path))}</bdi>
            </div>
          )}
          <div
            id={`${id}-${place}`}
            role="option"
            className="tree-row found-line"
            title={`${path}:${line}`}
            aria-selected={place === index}
            data-current={place === index || undefined}
            onClick={() => {
              setWanted(place);
              openFile(site.place, path, line);
            }}
          >
            <span className="count">{line}</span>
            <span className="clip">
              {[...before].length > 16 ? `…${[...before].slice(-14).join("")}` : before}
              <mark>{matched}</mark>
              {after}
            </span>
          </div>
        </div>
      )}
    </VList>
  );
}
