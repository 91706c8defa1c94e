// Drafts in localStorage, one key each, so that neither a link nor another tab overwrites one.

const PREFIX = "fieldlens:draft:";
/** In sessionStorage: the draft that this tab is editing. */
const CURRENT = "fieldlens:current";
const VERSION = 1;

interface Stored {
  version: number;
  saved: number;
  label: string;
  state: unknown;
}

let current: string | undefined;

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

function stored(id: string): Stored | undefined {
  const draft: Stored | undefined = attempt(() => JSON.parse(localStorage.getItem(PREFIX + id) ?? ""));
  return draft?.version === VERSION && typeof draft.saved === "number" ? draft : undefined;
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

/** The state of a draft, or with no id of this tab's or else the newest. Saving then goes to that draft. */
export function openDraft(id?: string): string | undefined {
  const drafts = newestFirst();
  const wanted = id ?? attempt(() => sessionStorage.getItem(CURRENT));
  const draft = drafts.find((draft) => draft.id === wanted) ?? (id === undefined ? drafts[0] : undefined);
  current = draft?.id;
  attempt(() => sessionStorage.setItem(CURRENT, current ?? ""));
  return draft && JSON.stringify(draft.state);
}

/** Makes the next save start a draft of its own. */
export function leaveDraft(): void {
  current = undefined;
}

/** Returns a message if the draft could not be saved. */
export function saveDraft(label: string, state: string): string | undefined {
  current ??= Date.now().toString(36) + Math.random().toString(36).slice(2, 6);
  const head = `"version":${VERSION},"saved":${Date.now()},"label":${JSON.stringify(label)}`;
  try {
    localStorage.setItem(PREFIX + current, `{${head},"state":${state}}`);
    sessionStorage.setItem(CURRENT, current);
    return undefined;
  } catch {
    return "This browser has no room for your draft, so a reload would lose it. Delete old drafts under Examples, or download it under Share.";
  }
}

export function deleteDraft(id: string): void {
  attempt(() => localStorage.removeItem(PREFIX + id));
}
