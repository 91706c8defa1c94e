// A text as web/playground/src/editor.rs drives it. CodeMirror is a tenth of the page's download, and no answer needs it,
// so a plain text area stands in until the first answer is drawn.

import type { Editor } from "./editor.js";
import { later } from "./later.js";

const plain = new Set<Box>();

/** Puts CodeMirror in every box, if it has arrived. */
export function upgradeBoxes(): void {
  if (later) for (const box of plain) box.upgrade(later.Editor);
}

export class Box {
  readonly #parent: HTMLElement;
  readonly #onChange: (text: string) => void;
  readonly #area = Object.assign(document.createElement("textarea"), { spellcheck: false, wrap: "off" });
  /** The last call of each sort that the text area could not carry out. */
  readonly #waiting = new Map<string, (editor: Editor) => void>();
  #editor: Editor | undefined;

  constructor(parent: HTMLElement, onChange: (text: string) => void) {
    [this.#parent, this.#onChange] = [parent, onChange];
    if (later) {
      this.#editor = new later.Editor(parent, onChange);
      return;
    }
    this.#area.oninput = () => onChange(this.#area.value);
    parent.append(this.#area);
    plain.add(this);
  }

  upgrade(Class: typeof Editor): void {
    const [area, editor] = [this.#area, new Class(this.#parent, this.#onChange)];
    editor.setText(area.value);
    if (document.activeElement === area) editor.resume(area.selectionStart, area.selectionEnd);
    this.destroy();
    this.#editor = editor;
    for (const call of this.#waiting.values()) call(editor);
  }

  #send(sort: string, call: (editor: Editor) => void): void {
    if (this.#editor) call(this.#editor);
    else this.#waiting.set(sort, call);
  }

  configure(label: string, hint: string, isReadOnly: boolean): void {
    Object.assign(this.#area, { ariaLabel: label, placeholder: hint, readOnly: isReadOnly });
    this.#send("configure", (editor) => editor.configure(label, hint, isReadOnly));
  }

  setText(text: string): void {
    if (this.#editor) this.#editor.setText(text);
    else this.#area.value = text;
  }

  setMarks(json: string): void {
    this.#send("marks", (editor) => editor.setMarks(json));
  }

  reveal(json: string, takesFocus: boolean): void {
    this.#send("reveal", (editor) => editor.reveal(json, takesFocus));
  }

  destroy(): void {
    plain.delete(this);
    this.#area.remove();
    this.#editor?.destroy();
  }
}
