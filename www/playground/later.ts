// The code that no answer needs, which is fetched once the first answer is drawn.

/** Nothing until it has arrived, and for good if it cannot be fetched. Its users do without it meanwhile. */
export let later: typeof import("./editor.js") | undefined;
let isAskedFor = false;

export async function loadLater(url: string, onArrival: () => void): Promise<void> {
  if (isAskedFor) return;
  isAskedFor = true;
  later = await import(url).catch(console.error);
  onArrival();
}
