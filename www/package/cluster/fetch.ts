// A cluster as a `fetch` function.

import { readBody } from "./body.js";
import type { Session, Watch } from "./session.js";

/** Stands for the origin of a URL that is only a path. */
const ORIGIN = "https://cluster.invalid";

/** With no room for a piece that nobody has asked for, a reader that is slow or gone holds nothing. */
function streamOf(watch: Watch, signal: AbortSignal): ReadableStream<Uint8Array<ArrayBuffer>> {
  let abort = () => {};
  const stop = () => {
    signal.removeEventListener("abort", abort);
    watch.stop();
  };
  let isOver = false;
  return new ReadableStream(
    {
      start(controller) {
        abort = () => {
          isOver = true;
          controller.error(signal.reason);
          stop();
        };
        signal.addEventListener("abort", abort);
      },
      async pull(controller) {
        const piece = await watch.next();
        if (isOver) return;
        if (piece) return controller.enqueue(piece);
        controller.close();
        stop();
      },
      cancel() {
        isOver = true;
        stop();
      },
    },
    { highWaterMark: 0 },
  );
}

export async function fetchFrom(session: Session, input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const given = typeof input === "object" && "signal" in input ? input : undefined;
  const request = new Request(given ?? new URL(String(input), ORIGIN), init);
  // The request's own signal follows the caller's only for as long as the request lives.
  const signal = init?.signal ?? given?.signal ?? request.signal;
  signal.throwIfAborted();
  const reader = request.body?.getReader();
  // Firefox's requests have no stream for their body.
  const sent = reader ? await readBody(() => reader.read()) : new Uint8Array(await request.arrayBuffer());
  signal.throwIfAborted();
  // A browser's request drops this header, and it names the manager of a write that has no other.
  const agent = new Headers(init?.headers ?? request.headers).get("user-agent") ?? "fetch";
  const { pathname, search } = new URL(request.url);
  const method = request.method.toUpperCase();
  const header = (name: string) => (name === "user-agent" ? agent : request.headers.get(name));
  const { code, headers, body, watch } = session.handle({ method, target: pathname + search, header }, sent);
  return new Response(watch ? streamOf(watch, signal) : method === "HEAD" ? null : body, { status: code, headers });
}
