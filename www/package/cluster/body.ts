/** A byte more than the engine takes, which is enough for it to refuse the request. */
export const TOO_MANY_BYTES = (3 << 20) + 1;

/** A request's body, of which no more is read than the engine needs to see. */
export async function readBody(
  next: () => Promise<IteratorResult<Uint8Array, unknown> | ReadableStreamReadResult<Uint8Array>>,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  while (size < TOO_MANY_BYTES) {
    const read = await next();
    if (read.done) break;
    chunks.push(read.value.subarray(0, TOO_MANY_BYTES - size));
    size += read.value.length;
  }
  const body = new Uint8Array(Math.min(size, TOO_MANY_BYTES));
  let at = 0;
  for (const chunk of chunks) {
    body.set(chunk, at);
    at += chunk.length;
  }
  return body;
}
