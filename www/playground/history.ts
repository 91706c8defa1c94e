// The address bar, and what each entry of the browser's history remembers.

/** What a sentence puts after a link, and a chat tool then takes for a part of it. */
const PUNCTUATION = /([.,;:!?*')\]]|%22|%27|%29|%3E|%5D|%60)+$/i;

/** From Back or Forward until the page gets to it. Updates that were queued before are of the entry that was left. */
let isEntryUnread = false;

export function parameter(name: string): string | undefined {
  return new URLSearchParams(location.search.replace(PUNCTUATION, "")).get(name) ?? undefined;
}

export function fragment(): string {
  return location.hash.slice(1).replace(PUNCTUATION, "");
}

/** The site's folder with its last slash, or the address of the page that is all in one file. */
export function baseUrl(): string {
  return location.origin + location.pathname.replace(/\/index\.html$/, "/");
}

/** Starts a new entry. `suffix` follows the page's path. */
export function pushEntry(suffix: string): void {
  history.pushState(null, "", location.pathname + suffix);
}

/** Records which document the current entry shows, and where its reader is. */
export function markEntry(source: string, id: string, step: number, view: string, pick: string): void {
  const entry = { [source]: id, step: `${step}`, view, pick };
  if (isEntryUnread || JSON.stringify(entry) === JSON.stringify(history.state)) return;
  // The address of an example or a link no longer leads to what has been made of it.
  const address = source === "draft" ? location.pathname : null;
  try {
    history.replaceState(entry, "", address);
  } catch {
    // Browsers limit how often a page may do this. The next change tries again.
  }
}

/** A member of what `markEntry` recorded for the current entry. */
export function recall(name: string): string | undefined {
  const value: unknown = history.state?.[name];
  return typeof value === "string" ? value : undefined;
}

export function onNavigate(listener: (nothing: string) => void): void {
  addEventListener("popstate", () => {
    isEntryUnread = true;
    listener("");
  });
}

/** Lets `markEntry` write again, after `onNavigate` has told of another entry. */
export function acceptEntry(): void {
  isEntryUnread = false;
}
