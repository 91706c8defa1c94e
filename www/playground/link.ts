// A share link's fragment: `v1.`, `v2.` or `v3.`, then the document's JSON, deflated, in URL-safe base64.

/** A link has the oldest version whose readers understand its document. */
const NEWEST = 3;
/** Firefox opens no URL longer than 1 MiB, which is half of what Chromium does. */
const MAX_LINK_LENGTH = 1_000_000;
const MAX_DOCUMENT_BYTES = 8 << 20;
/** Deflate expands a thousandfold at most, so feeding it this much at a time bounds what one step can allocate. */
const CHUNK_BYTES = 1024;

const DAMAGED = "This link is damaged, most likely because it was cut short on its way. Ask for it again.";
const OVERSIZED = "This link unpacks to more than 8 MB, so it was not opened. Ask for a scenario file instead.";

export async function packLink(json: string, version: number): Promise<string> {
  const plain = new Blob([json]);
  const packed = await new Response(plain.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  if (plain.size > MAX_DOCUMENT_BYTES || (packed.byteLength * 4) / 3 > MAX_LINK_LENGTH) {
    throw new Error("This is too large for a link. Download it as a scenario file instead.");
  }
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `v${version}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function unpackLink(fragment: string): Promise<string> {
  // Whatever follows the base64 was picked up on the way.
  const [, version, payload = ""] = /^v(\d+)\.([\w-]*)/.exec(fragment) ?? [];
  if (Number(version) > NEWEST) {
    throw new Error("This link was made by a newer fieldlens. Reload the page, or open it where it was made.");
  }
  if (!(Number(version) >= 1)) throw new Error(DAMAGED);
  const json = await inflate(payload).catch(() => {
    throw new Error(DAMAGED);
  });
  if (json === undefined) throw new Error(OVERSIZED);
  return json;
}

/** Nothing if the text is past the limit. */
async function inflate(base64: string): Promise<string | undefined> {
  const packed = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  let offset = 0;
  const source = new ReadableStream<BufferSource>({
    pull(controller) {
      if (offset < packed.length) controller.enqueue(packed.subarray(offset, offset + CHUNK_BYTES));
      else controller.close();
      offset += CHUNK_BYTES;
    },
  });
  const reader = source.pipeThrough(new DecompressionStream("deflate")).getReader();
  const parts: BlobPart[] = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > MAX_DOCUMENT_BYTES) {
      await reader.cancel();
      return undefined;
    }
    parts.push(part.value);
  }
  return new Blob(parts).text();
}
