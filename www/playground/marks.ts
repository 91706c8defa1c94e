// What the engine says about an editor's text, as CodeMirror decorations. web/protocol has the shapes.

import { codeFolding, foldEffect } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { type EditorState, StateEffect, StateField, type Text, type TransactionSpec } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";

export interface Span {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Marks {
  squiggles: { span: Span; tone: "error" | "warning" | "note"; message: string }[];
  badges: { line: number; text: string; hint: string }[];
  folds: { line: number; endLine: number; label: string }[];
}

const lineAt = (doc: Text, line: number) => doc.line(Math.max(1, Math.min(line, doc.lines)));

/** A span with no width stands for the rest of its line. */
export function rangeOf(doc: Text, span: Span): { from: number; to: number } {
  const [first, last] = [lineAt(doc, span.line), lineAt(doc, span.endLine)];
  const from = Math.min(first.from + span.column - 1, first.to);
  const to = Math.min(last.from + span.endColumn - 1, last.to);
  return { from, to: to > from ? to : first.to };
}

function chip(text: string, hint: string): HTMLElement {
  return Object.assign(document.createElement("span"), { className: "badge", textContent: text, title: hint });
}

class Badge extends WidgetType {
  constructor(
    readonly text: string,
    readonly hint: string,
  ) {
    super();
  }

  override eq(other: Badge): boolean {
    return other.text === this.text && other.hint === this.hint;
  }

  toDOM(): HTMLElement {
    return chip(this.text, this.hint);
  }
}

/** Decorations that move with the text until they are replaced. */
function layer() {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (old, { effects, changes }) => effects.findLast((effect) => effect.is(set))?.value ?? old.map(changes),
    provide: (self) => EditorView.decorations.from(self),
  });
  return { set, field };
}

const [notes, selected] = [layer(), layer()];
const foldLabels = new WeakMap<Text, Map<number, string>>();

export const marking = [
  notes.field,
  selected.field,
  codeFolding({
    preparePlaceholder: ({ doc }, { from, to }) => {
      const lines = doc.lineAt(to).number - doc.lineAt(from).number;
      return [foldLabels.get(doc)?.get(from), `${lines} ${lines === 1 ? "line" : "lines"} folded`].filter(Boolean);
    },
    placeholderDOM: (_view, onclick, parts: string[]) =>
      Object.assign(chip(parts.join(", "), "Click to unfold"), { onclick, className: "badge fold" }),
  }),
];

export function mark(state: EditorState, { squiggles, badges }: Marks): TransactionSpec[] {
  const { doc } = state;
  const diagnostics = squiggles.map(({ span, tone, message }) => ({
    ...rangeOf(doc, span),
    severity: tone === "note" ? ("info" as const) : tone,
    message,
  }));
  const tints = squiggles.map(({ span, tone }) =>
    Decoration.line({ class: `line-${tone}` }).range(lineAt(doc, span.line).from),
  );
  const widgets = badges.map(({ line, text, hint }) =>
    Decoration.widget({ widget: new Badge(text, hint), side: 1 }).range(lineAt(doc, line).to),
  );
  return [setDiagnostics(state, diagnostics), { effects: notes.set.of(Decoration.set([...tints, ...widgets], true)) }];
}

export function fold({ doc }: EditorState, { folds }: Marks): TransactionSpec {
  const ranges = folds.map(({ line, endLine, label }) => ({
    from: lineAt(doc, line).to,
    to: lineAt(doc, endLine).to,
    label,
  }));
  foldLabels.set(doc, new Map(ranges.map(({ from, label }) => [from, label])));
  return { effects: ranges.filter(({ from, to }) => from < to).map((range) => foldEffect.of(range)) };
}

export function highlight({ doc }: EditorState, span: Span | null): TransactionSpec {
  const lines = span ? [Decoration.line({ class: "line-selected" }).range(lineAt(doc, span.line).from)] : [];
  return { effects: selected.set.of(Decoration.set(lines)) };
}
