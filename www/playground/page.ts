// The theme, the clipboard, the focus, and the site's own files.

import { parameter } from "./history.js";

const THEME = "fieldlens:theme";

export async function fetchText(path: string): Promise<string> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.text();
}

export async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Plain HTTP has no clipboard API, and a frame may be denied it. Outside an open dialog, nothing can be selected.
    const focused = document.activeElement;
    const area = Object.assign(document.createElement("textarea"), { value: text, className: "unseen" });
    (document.querySelector("dialog[open]") ?? document.body).append(area);
    area.select();
    const isCopied = document.execCommand("copy");
    area.remove();
    if (focused instanceof HTMLElement) focused.focus();
    if (!isCopied) throw new Error("The browser refused to copy. Select the text and copy it yourself.");
  }
}

export function restoreTheme(): void {
  const root = document.documentElement;
  root.classList.toggle("embedded", parameter("embed") === "1");
  try {
    root.dataset.theme = parameter("theme") ?? localStorage.getItem(THEME) ?? "";
  } catch {
    // Without storage, the system's theme holds.
  }
}

export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme || system) === "dark" ? "light" : "dark";
  try {
    localStorage.setItem(THEME, dataset.theme === system ? "" : dataset.theme);
  } catch {
    // The choice then lasts until the page is closed.
  }
}

/** Waits for the next frame, by when the element has been drawn. */
export function focusSoon(selector: string): void {
  requestAnimationFrame(() => document.querySelector<HTMLElement>(selector)?.focus());
}

/** Scrolls as little as shows an element, in the page around an embed too. */
export function showSoon(selector: string): void {
  requestAnimationFrame(() => document.querySelector(selector)?.scrollIntoView({ block: "nearest" }));
}

/** Scrolls the row of steps to the current one. `scrollIntoView` would also move the page. */
export function showStep(): void {
  requestAnimationFrame(() => {
    const item = document.querySelector<HTMLElement>(".timeline li:has([aria-current])");
    const list = item?.parentElement;
    if (!item || !list) return;
    const [inner, outer] = [item.getBoundingClientRect(), list.getBoundingClientRect()];
    const [before, after] = [inner.left - outer.left - 4, inner.right - outer.right + 4];
    list.scrollBy(before < 0 ? before : Math.min(before, Math.max(after, 0)), 0);
  });
}

/** Says now, and at each change, whether layout.css has one column. */
export function watchWidth(listener: (width: "narrow" | "wide") => void): void {
  const query = matchMedia("(width < 900px)");
  const tell = () => listener(query.matches ? "narrow" : "wide");
  query.addEventListener("change", tell);
  tell();
}
