// What an embedded playground and the page around it say to each other.

/** The parent may be on any origin, so it is told nothing but that we are ready, and our height. */
export function connectParent(onScenario: (text: string) => void): void {
  if (parent === window) return;
  addEventListener("message", ({ source, data }: MessageEvent<{ type?: unknown; text?: unknown } | null>) => {
    if (source === parent && data?.type === "fieldlens:scenario" && typeof data.text === "string")
      onScenario(data.text);
  });
  const postHeight = () => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    parent.postMessage({ type: "fieldlens:height", height }, "*");
  };
  new ResizeObserver(postHeight).observe(document.body);
  parent.postMessage({ type: "fieldlens:ready" }, "*");
}
