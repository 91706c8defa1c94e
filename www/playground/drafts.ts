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

/** When each draft had last been edited, as this tab last read or wrote it. */
const seen = new Map<string, number | undefined>();
/** The texts that storage refused, so that Back still finds them. */
const unsaved = new Map<string, string>();
/** The texts of the drafts that were deleted while their list has been open. */
const deleted = new Map<string, string>();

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

function parse(text: string): Stored | undefined {
  const draft: Stored | undefined = attempt(() => JSON.parse(text));
  return draft && VERSIONS.includes(draft.version) && typeof draft.saved === "number" ? draft : undefined;
}

function newestFirst(): (Stored & { id: string })[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return [...new Set([...ids, ...deleted.keys()])]
    .flatMap((id) => {
      const draft = parse(deleted.get(id) ?? textOf(id));
      return draft ? [{ ...draft, id }] : [];
    })
    .sort((a, b) => b.saved - a.saved || a.id.localeCompare(b.id));
}

export function listDrafts(): string {
  const when = (saved: number) => new Date(saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const drafts = newestFirst();
  return JSON.stringify(
    drafts.map(({ id, label, saved }) => ({ id, label: `${label}`, saved: deleted.has(id) ? null : when(saved) })),
  );
}

/** The id of this tab's draft, or else of the newest. */
export function lastDraft(): string | undefined {
  const own = attempt(() => sessionStorage.getItem(CURRENT));
  return own && parse(textOf(own)) ? own : newestFirst()[0]?.id;
}

export function newDraft(): string {
  return Date.now().toString(36) + Math.random().toString(36).slice(2, 6);
}

function resume(id: string, saved: number | undefined): void {
  seen.set(id, saved);
  attempt(() => sessionStorage.setItem(CURRENT, id));
}

/** Nothing if there is no such draft. */
export function readDraft(id: string): string | undefined {
  const text = unsaved.get(id) ?? textOf(id);
  if (!text) return undefined;
  const draft = parse(text);
  if (!unsaved.has(id)) resume(id, draft?.saved);
  return JSON.stringify(draft?.state ?? null);
}

/** Returns a message if the text could not be stored. */
function store(id: string, text: string): string | undefined {
  try {
    localStorage.setItem(PREFIX + id, text);
  } catch (error) {
    return error instanceof DOMException && error.name === "QuotaExceededError" ? FULL : BLOCKED;
  }
  unsaved.delete(id);
  deleted.delete(id);
  return undefined;
}

/**
 * Returns the draft's id, which is a new one if another tab has edited it too: each then goes on with its own. Without
 * edits, only where the reader is gets saved, and only into a draft that is still as this tab knows it.
 */
export function saveDraft(id: string, label: string, state: string, version: number, hasEdits: boolean): string {
  const [before, isEdited] = [textOf(id), hasEdits || unsaved.has(id)];
  const last = parse(before)?.saved;
  const isOwn = last !== undefined && last === seen.get(id);
  if (!isEdited && !isOwn) return id;
  const saved = isEdited ? Math.max(Date.now(), (last ?? 0) + 1) : last;
  const text = `{"version":${version},"saved":${saved},"label":${JSON.stringify(label)},"state":${state}}`;
  const target = isOwn || !before ? id : newDraft();
  const failure = text === before ? undefined : store(target, text);
  if (failure && isEdited) {
    unsaved.set(id, text);
    throw new Error(failure);
  }
  unsaved.delete(id);
  resume(target, saved);
  return target;
}

export function deleteDraft(id: string): void {
  if (textOf(id)) deleted.set(id, textOf(id));
  unsaved.delete(id);
  attempt(() => localStorage.removeItem(PREFIX + id));
}

/** Returns a message if the draft could not be stored again. */
export function restoreDraft(id: string): string | undefined {
  const text = deleted.get(id);
  return text && store(id, text);
}

export function forgetDeleted(): void {
  deleted.clear();
}
