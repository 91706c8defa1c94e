// A CodeMirror editor. This is a bundle of its own, which later.ts loads.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { foldGutter, foldKeymap, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, Transaction } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder, tooltips } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { fold, highlight, type Marks, mark, marking, rangeOf, type Span } from "./marks.js";

export { diffArrays } from "diff";

/** On a change that the page made, and so need not be told of. */
const fromPage = Annotation.define<true>();

const colours = HighlightStyle.define([
  { tag: [tags.propertyName, tags.definition(tags.propertyName)], class: "yaml-key" },
  { tag: [tags.string, tags.special(tags.string)], class: "yaml-string" },
  { tag: [tags.comment, tags.meta], class: "yaml-comment" },
  { tag: [tags.labelName, tags.typeName, tags.keyword], class: "yaml-anchor" },
]);

/** The least that turns one text into another, so that the cursor, folds and scroll position survive a fix. */
function difference(old: string, text: string): { from: number; to: number; insert: string } {
  const shortest = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < shortest && old[from] === text[from]) from++;
  while (tail < shortest - from && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

export class Editor {
  readonly #view: EditorView;
  readonly #settings = new Compartment();
  /** Set by new text and not by typing, so that what the user has unfolded stays open. */
  #wantsFolding = true;
  /** The first text is where the history starts, so that Ctrl+Z never empties the box. */
  #isNew = true;

  constructor(parent: HTMLElement, onChange: (text: string) => void) {
    const extensions = [
      lineNumbers(),
      foldGutter({ openText: "▾", closedText: "▸" }),
      highlightSpecialChars(),
      history(),
      search({ top: true }),
      yaml(),
      syntaxHighlighting(colours),
      marking,
      tooltips({ position: "fixed" }),
      // Tab is left alone, so that it always leaves the editor.
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...foldKeymap, ...lintKeymap]),
      this.#settings.of([]),
      EditorView.updateListener.of(({ transactions, state }) => {
        const edits = transactions.filter((edit) => edit.docChanged && !edit.annotation(fromPage));
        if (edits.some((edit) => edit.isUserEvent("input.paste"))) this.#wantsFolding = true;
        if (edits.length > 0) onChange(state.doc.toString());
      }),
      // A file is for the box around the editor. CodeMirror would insert it at the pointer.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    ];
    this.#view = new EditorView({ parent, extensions });
  }

  configure(label: string, hint: string, isReadOnly: boolean): void {
    const settings = [
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorState.readOnly.of(isReadOnly),
      hint ? placeholder(hint) : [],
    ];
    this.#view.dispatch({ effects: this.#settings.reconfigure(settings) });
  }

  setText(text: string): void {
    const changes = difference(this.#view.state.doc.toString(), text.replace(/\r\n?/g, "\n"));
    this.#wantsFolding = true;
    this.#view.dispatch({ changes, annotations: [fromPage.of(true), Transaction.addToHistory.of(!this.#isNew)] });
    this.#isNew = false;
  }

  setMarks(json: string): void {
    const marks: Marks = JSON.parse(json);
    this.#view.dispatch(...mark(this.#view.state, marks));
    if (this.#wantsFolding && marks.folds.length > 0) {
      this.#wantsFolding = false;
      this.#view.dispatch(fold(this.#view.state, marks));
    }
    const [first] = marks.squiggles;
    if (first && !this.#view.hasFocus) this.#scrollTo(first.span);
  }

  /** Highlights a span, or with `null` none. */
  reveal(json: string, takesFocus: boolean): void {
    const span: Span | null = JSON.parse(json);
    const { state } = this.#view;
    this.#view.dispatch(highlight(state, span));
    if (!span) return;
    if (takesFocus) {
      const { from, to } = rangeOf(state.doc, span);
      this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
      this.#view.focus();
    } else if (!this.#view.hasFocus) this.#scrollTo(span);
  }

  /** Goes on where the user was typing. */
  resume(from: number, to: number): void {
    this.#view.dispatch({ selection: { anchor: from, head: to } });
    this.#view.focus();
  }

  /** CodeMirror's own scrolling would also move the page, and the page around an embed. */
  #scrollTo(span: Span): void {
    this.#view.requestMeasure({
      read: (view) => {
        const { top, bottom } = view.lineBlockAt(rangeOf(view.state.doc, span).from);
        const { scrollTop, clientHeight } = view.scrollDOM;
        return top < scrollTop || bottom + 8 > scrollTop + clientHeight ? top - clientHeight / 2 : undefined;
      },
      write: (top, view) => top !== undefined && view.scrollDOM.scrollTo({ top }),
    });
  }

  destroy(): void {
    this.#view.destroy();
  }
}
