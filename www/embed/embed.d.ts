// Importing this module defines the element. Where there is no DOM, it does nothing.

declare global {
  interface HTMLElementTagNameMap {
    /** Its attributes are `example`, `src`, `view`, `step`, `theme`, `readonly`, `base` and `title`. */
    "fieldlens-playground": HTMLElement;
  }
}

export {};
