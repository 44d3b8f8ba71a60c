// What CodeMirror is made of here. Its colours are in editor.css.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  foldGutter,
  foldKeymap,
  indentOnInput,
  indentUnit,
  LanguageDescription,
  syntaxHighlighting,
} from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { unifiedMergeView } from "@codemirror/merge";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  rectangularSelection,
} from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import type { Text } from "../../i18n";
import { nameOf } from "./paths";

/** How much of a file tells how it is indented. */
const SAMPLE = 20_000;

/** The classes of code in messages and diffs, so that it looks the same everywhere. */
const COLOURS = tagHighlighter([
  { tag: [tags.comment, tags.meta, tags.quote], class: "hljs-comment" },
  { tag: [tags.keyword, tags.tagName, tags.link, tags.url], class: "hljs-keyword" },
  { tag: [tags.string, tags.regexp, tags.inserted, tags.monospace], class: "hljs-string" },
  {
    tag: [tags.literal, tags.atom, tags.bool, tags.null, tags.typeName, tags.className, tags.attributeName],
    class: "hljs-number",
  },
  { tag: [tags.deleted, tags.invalid], class: "hljs-deletion" },
  { tag: [tags.heading, tags.strong, tags.function(tags.definition(tags.variableName))], class: "hljs-title" },
]);

export function basics(text: string): Extension {
  return [
    indentUnit.of(/^(\t| {2,8})(?=[^\s*])/m.exec(text.slice(0, SAMPLE))?.[1] ?? "  "),
    lineNumbers(),
    foldGutter({ openText: "▾", closedText: "▸" }),
    highlightActiveLineGutter(),
    highlightActiveLine(),
    highlightSpecialChars(),
    highlightSelectionMatches(),
    history(),
    drawSelection(),
    rectangularSelection(),
    EditorState.allowMultipleSelections.of(true),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    search({ top: true }),
    syntaxHighlighting(COLOURS),
    keymap.of([
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...searchKeymap,
      ...historyKeymap,
      ...foldKeymap,
      indentWithTab,
    ]),
  ];
}

export function manner(t: Text, path: string, wraps: boolean, isReadOnly: boolean): Extension {
  return [
    EditorState.phrases.of(t.browse.phrases),
    EditorState.readOnly.of(isReadOnly),
    EditorView.contentAttributes.of({ "aria-label": path, "aria-description": t.browse.leaveEditor, tabindex: "0" }),
    wraps ? EditorView.lineWrapping : [],
  ];
}

export async function languageOf(path: string): Promise<Extension> {
  const name = nameOf(path);
  const known = [name, name.toLowerCase()].map((one) => LanguageDescription.matchFilename(languages, one));
  return (await (known[0] ?? known[1])?.load()) ?? [];
}

/** The lines of `disk` that differ, above the editor's own, each with a choice. */
export function comparison(t: Text, disk: string): Extension {
  const control = (type: "accept" | "reject", onclick: (event: MouseEvent) => void): HTMLElement =>
    Object.assign(document.createElement("button"), {
      className: "button plain",
      textContent: type === "accept" ? t.browse.chunkMine : t.browse.chunkDisk,
      onclick,
    });
  return unifiedMergeView({
    original: disk,
    mergeControls: control,
    collapseUnchanged: { margin: 3 },
    diffConfig: { scanLimit: 10_000, timeout: 300 },
  });
}
