// Drafts in localStorage, one key each, so that neither a link nor another tab overwrites one.

const PREFIX = "fieldlens:draft:";
/** In sessionStorage: the draft that this tab is editing. */
const CURRENT = "fieldlens:current";
/** A draft has the oldest of these whose readers understand its document. */
const VERSIONS = [1, 2, 3];

const FULL =
  "This browser has no room for your draft, so a reload would lose it. Delete old drafts under Examples, or download it under Share.";
const BLOCKED =
  "This browser does not let the page store drafts, so a reload would lose your edits. To keep them, copy a link or download a file under Share.";

interface Stored {
  version: number;
  saved: number;
  label: string;
  state: unknown;
}

/** The draft that is being edited, as this tab last read or wrote it. */
let current: { id: string; text: string } | undefined;

/** Calls back when the page may be about to close, which is the last chance to save. */
export function onLeave(listener: (nothing: string) => void): void {
  addEventListener("pagehide", () => listener(""));
  document.addEventListener("visibilitychange", () => listener(""));
}

/** Storage may be switched off, and a draft may be damaged or newer. Such a draft is left as it is. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function textOf(id: string): string {
  return attempt(() => localStorage.getItem(PREFIX + id)) ?? "";
}

function stored(id: string): Stored | undefined {
  const draft: Stored | undefined = attempt(() => JSON.parse(textOf(id)));
  return draft && VERSIONS.includes(draft.version) && typeof draft.saved === "number" ? draft : undefined;
}

function newestFirst(): (Stored & { id: string })[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return ids
    .flatMap((id) => {
      const draft = stored(id);
      return draft ? [{ ...draft, id }] : [];
    })
    .sort((a, b) => b.saved - a.saved);
}

export function listDrafts(): string {
  const when = (saved: number) => new Date(saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return JSON.stringify(newestFirst().map(({ id, label, saved }) => ({ id, label: `${label}`, saved: when(saved) })));
}

/** The id of this tab's draft, or else of the newest. */
export function lastDraft(): string | undefined {
  const own = attempt(() => sessionStorage.getItem(CURRENT));
  return own && stored(own) ? own : newestFirst()[0]?.id;
}

export function readDraft(id: string): string | undefined {
  return JSON.stringify(stored(id)?.state);
}

/** Makes saving go to this draft. */
export function resumeDraft(id: string): void {
  current = { id, text: textOf(id) };
  attempt(() => sessionStorage.setItem(CURRENT, id));
}

/** Makes the next save start a draft of its own. */
export function leaveDraft(): void {
  current = undefined;
}

/** Returns a message if the draft could not be saved. */
export function saveDraft(label: string, state: string, version: number): string | undefined {
  // Another tab may have the same draft open. If it has saved since, each goes on with its own.
  if (current && current.text !== textOf(current.id)) leaveDraft();
  const id = current?.id ?? Date.now().toString(36) + Math.random().toString(36).slice(2, 6);
  const head = `"version":${version},"saved":${Date.now()},"label":${JSON.stringify(label)}`;
  try {
    localStorage.setItem(PREFIX + id, `{${head},"state":${state}}`);
  } catch (error) {
    return error instanceof DOMException && error.name === "QuotaExceededError" ? FULL : BLOCKED;
  }
  resumeDraft(id);
  return undefined;
}

/** Returns whether saving went to this draft. */
export function deleteDraft(id: string): boolean {
  attempt(() => localStorage.removeItem(PREFIX + id));
  return id === current?.id;
}
