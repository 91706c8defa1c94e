// Runs first in the one-file page that pack-page.mjs makes, and gives each of the site's files a blob URL.

export {};

const TYPES: Record<string, string> = {
  js: "text/javascript",
  css: "text/css",
  wasm: "application/wasm",
  svg: "image/svg+xml",
};

async function unpack([name, base64]: [string, string]): Promise<[string, string]> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const plain = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  const type = TYPES[name.slice(name.lastIndexOf(".") + 1)] ?? "text/plain";
  return [new URL(name, location.href).href, URL.createObjectURL(new Blob([plain], { type }))];
}

const packed = document.getElementById("packed");
const files: Record<string, string> = JSON.parse(packed?.textContent ?? "{}");
packed?.remove();
const blobs = new Map(await Promise.all(Object.entries(files).map(unpack)));
const blobOf = (path: string) => blobs.get(new URL(path, location.href).href) ?? path;

const fetchAny = fetch;
window.fetch = (input, options) => fetchAny(typeof input === "string" ? blobOf(input) : input, options);

// The script comes last, since it starts as soon as it has a source.
for (const element of document.querySelectorAll<HTMLElement>("link[data-href], script[data-src]")) {
  const { href, src, ...assets } = element.dataset;
  for (const [name, path = ""] of Object.entries(assets)) element.dataset[name] = blobOf(path);
  element.setAttribute(href ? "href" : "src", blobOf(href ?? src ?? ""));
}
