import { ArrowDown, ArrowUp, X } from "lucide-react";
import { useEffect, useState, type KeyboardEvent, type ReactNode } from "react";
import { IconButton } from "../../components/Button";
import { useText } from "../../i18n";
import { colourOf } from "./colours";
import type { Screen } from "./screen";

export function Find({ screen, onClose }: { screen: Screen; onClose: () => void }): ReactNode {
  const t = useText();
  const [text, setText] = useState("");
  const [found, setFound] = useState({ resultIndex: -1, resultCount: 0 });
  useEffect(() => {
    const listener = screen.search.onDidChangeResults(setFound);
    return () => {
      listener.dispose();
      screen.search.clearDecorations();
    };
  }, [screen]);
  /** The newest output is at the bottom, so a search goes up. */
  const find = (words: string, way: "findPrevious" | "findNext"): void => {
    const [match, active] = [colourOf("terminal-match"), colourOf("warning")];
    const decorations = {
      matchBackground: match,
      matchOverviewRuler: match,
      activeMatchBorder: active,
      activeMatchColorOverviewRuler: active,
    };
    screen.search[way](words, { decorations });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") onClose();
    else if (event.key === "Enter") find(text, event.shiftKey ? "findNext" : "findPrevious");
    else return;
    // Or the key would go on to the terminal, which has the focus by now.
    event.preventDefault();
  };
  return (
    <div className="terminal-find" role="search">
      <input
        autoFocus
        className="input"
        aria-label={t.terminal.find}
        placeholder={t.terminal.find}
        spellCheck={false}
        value={text}
        onKeyDown={onKeyDown}
        onChange={({ target }) => {
          setText(target.value);
          find(target.value, "findPrevious");
        }}
      />
      <span className="count" role="status">
        {text && t.terminal.found(found.resultIndex + 1, found.resultCount)}
      </span>
      <IconButton label={t.terminal.earlier} icon={ArrowUp} onPress={() => find(text, "findPrevious")} />
      <IconButton label={t.terminal.later} icon={ArrowDown} onPress={() => find(text, "findNext")} />
      <IconButton label={t.terminal.closeFind} icon={X} onPress={onClose} />
    </div>
  );
}
