// The address bar, the theme, the clipboard and the site's own files.

const THEME = "fieldlens:theme";

export function parameter(name: string): string | undefined {
  return new URLSearchParams(location.search).get(name) ?? undefined;
}

export function fragment(): string {
  return location.hash.slice(1);
}

/** The site's folder with its last slash, or the address of the page that is all in one file. */
export function baseUrl(): string {
  return location.origin + location.pathname.replace(/\/index\.html$/, "/");
}

/** Sets what follows the page's path. */
export function setAddress(suffix: string, isNewEntry: boolean): void {
  if (location.search + location.hash === suffix) return;
  history[isNewEntry ? "pushState" : "replaceState"](null, "", location.pathname + suffix);
}

export function onNavigate(listener: (nothing: string) => void): void {
  addEventListener("popstate", () => listener(""));
}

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
