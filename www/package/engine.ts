// The calls into WebAssembly. web/bindings describes the replies.

import * as wasm from "#wasm";
import { InputError, type InputFault } from "./error.js";
import { parse } from "./json.js";
import type { InputName } from "./types.js";

/** An input as it crosses the boundary. */
export interface Source {
  text: string;
  /** Whether it was an object, so that positions in the text mean nothing to the caller. */
  isJson: boolean;
}

export interface Reply {
  value: unknown;
  texts: string[];
}

/** Thrown when the schema that a call names has left the engine's cache. */
export class Evicted extends Error {}

const encoder = new TextEncoder();
let started = false;
let compile: (() => WebAssembly.Module) | undefined;

/** Lets the first call start the engine by itself, where a module can be had without waiting. */
export function startOnDemand(compiler: () => WebAssembly.Module): void {
  compile = compiler;
}

export async function start(module: Promise<Response> | WebAssembly.Module): Promise<void> {
  await wasm.default({ module_or_path: module });
  started = true;
}

function exchange(send: () => string[], input?: InputName): Reply {
  if (!started) {
    if (!compile) throw new Error("fieldlens is not ready: await init() before the first call.");
    wasm.initSync({ module: compile() });
    started = true;
  }
  let reply: string[];
  try {
    reply = send();
  } catch (error) {
    // Memory ran out in mid-call, which leaves the instance unusable. Schemas load again by themselves.
    wasm.__wbg_reset_state();
    if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) throw error;
    const message = `The engine stopped, most likely because the inputs need more memory than there is (${error.message}).`;
    throw new InputError({ code: "engine-stopped", input: "request", message });
  }
  const end = reply.indexOf("");
  const head = parse(reply.slice(0, end).join("")) as {
    value?: unknown;
    input?: InputFault;
    options?: string;
    evicted?: number;
  };
  if (head.input) throw new InputError({ ...head.input, input: input ?? head.input.input });
  if (head.evicted !== undefined) throw new Evicted();
  if (head.options !== undefined) {
    throw new InputError({ code: "bad-option", input: "request", message: head.options });
  }
  return { value: head.value, texts: reply.slice(end + 1) };
}

export function call(operation: string, options: object, live?: Source, body?: Source): Reply {
  const json = JSON.stringify({ ...options, liveIsJson: live?.isJson, bodyIsJson: body?.isJson });
  return exchange(() =>
    wasm.call(operation, json, live && encoder.encode(live.text), body && encoder.encode(body.text)),
  );
}

export function loadSchema(id: number, sources: readonly Source[]): void {
  const forms = sources.map(({ isJson }) => (isJson ? "j" : "t")).join("");
  const texts = sources.map(({ text }) => text);
  exchange(() => wasm.loadSchema(id, texts, forms));
}

export function decode(bytes: Uint8Array, input: InputName): string {
  return exchange(() => wasm.decode(bytes), input).texts.join("");
}
