import { historyField, isolateHistory } from "@codemirror/commands";
import {
  Annotation,
  Compartment,
  EditorSelection,
  EditorState,
  type ChangeSpec,
  type StateEffect,
  type Text,
} from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useEffectEvent, useLayoutEffect, useRef, type ReactNode, type RefObject } from "react";
import { catchFocus } from "../../components/focus";
import { complain } from "../../components/toast";
import { useText } from "../../i18n";
import { useFocusWish } from "./desk";
import { basics, comparison, languageOf, manner } from "./extensions";
import type { Unsaved } from "./unsaved";

const MOST_REMEMBERED = 20;
const FIELDS = { history: historyField };
const [MANNER, LANGUAGE, COMPARISON] = [new Compartment(), new Compartment(), new Compartment()];
const fromOutside = Annotation.define<true>();

/** Undo history, selection and scroll position of the files that showed last. */
const remembered = new Map<string, { json: unknown; scroll: StateEffect<unknown> }>();

interface Props {
  id: string;
  path: string;
  /** What it is to hold. */
  text: Unsaved["text"];
  /** Another version, to show beside it. */
  other?: string;
  line?: number;
  wraps: boolean;
  isReadOnly: boolean;
  onChange: (text: Text) => void;
  viewRef: RefObject<EditorView | null>;
}

/** Only what differs is replaced, so that the cursor and the scroll position stay. */
function difference(old: string, text: string): ChangeSpec {
  const shorter = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < shorter && old[from] === text[from]) from++;
  while (tail < shorter - from && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

export function Editor({ id, path, text, other, line, wraps, isReadOnly, onChange, viewRef }: Props): ReactNode {
  const t = useText();
  const parent = useRef<HTMLDivElement>(null);
  const firstText = useEffectEvent(() => String(text));
  const tell = useEffectEvent(onChange);
  useLayoutEffect(() => {
    const [doc, earlier] = [firstText(), remembered.get(id)];
    const listener = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((one) => one.annotation(fromOutside))) tell(state.doc);
    });
    const extensions = [basics(doc), listener, ...[MANNER, LANGUAGE, COMPARISON].map((part) => part.of([]))];
    const state = earlier
      ? EditorState.fromJSON(earlier.json, { extensions }, FIELDS)
      : EditorState.create({ doc, extensions });
    const view = new EditorView({ state, parent: parent.current ?? undefined, scrollTo: earlier?.scroll });
    viewRef.current = view;
    languageOf(path).then((language) => view.dispatch({ effects: LANGUAGE.reconfigure(language) }), complain);
    catchFocus(view.contentDOM);
    return () => {
      remembered.delete(id);
      remembered.set(id, { json: view.state.toJSON(FIELDS), scroll: view.scrollSnapshot() });
      for (const old of [...remembered.keys()].slice(0, -MOST_REMEMBERED)) remembered.delete(old);
      viewRef.current = null;
      view.destroy();
    };
  }, [id, path, viewRef]);

  // What the editor itself told of is never put back: more may have been typed since.
  const given = typeof text === "string" ? text : undefined;
  const holdText = useEffectEvent(() => {
    const [view, wanted] = [viewRef.current, String(text)];
    const held = view?.state.doc.toString() ?? wanted;
    if (held === wanted) return;
    view?.dispatch({
      changes: difference(held, wanted),
      annotations: [fromOutside.of(true), isolateHistory.of("full")],
    });
  });
  useLayoutEffect(() => holdText(), [id]);
  useLayoutEffect(() => void (given !== undefined && holdText()), [given]);

  useLayoutEffect(() => {
    viewRef.current?.dispatch({ effects: MANNER.reconfigure(manner(t, path, wraps, isReadOnly)) });
  }, [viewRef, t, path, wraps, isReadOnly]);
  useEffect(() => {
    // Taken out first, since a comparison that stays keeps its first text.
    viewRef.current?.dispatch({ effects: COMPARISON.reconfigure([]) });
    if (other !== undefined) viewRef.current?.dispatch({ effects: COMPARISON.reconfigure(comparison(t, other)) });
  }, [viewRef, t, other]);
  useEffect(() => {
    const view = viewRef.current;
    if (!view || line === undefined) return;
    const { from } = view.state.doc.line(Math.min(Math.max(line, 1), view.state.doc.lines));
    view.dispatch({
      selection: EditorSelection.cursor(from),
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
  }, [viewRef, line]);

  const isWished = useFocusWish((wish) => wish.path === path);
  useEffect(() => {
    if (!isWished) return;
    // After a dialog that is closing has given the focus back.
    requestAnimationFrame(() => setTimeout(() => viewRef.current?.focus()));
    useFocusWish.setState({ path: null });
  }, [viewRef, isWished]);
  return <div className="editor" ref={parent} />;
}
