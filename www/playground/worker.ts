// Runs the npm package's engine away from the page, so that typing never waits for an answer.

import { call, decode, start } from "../package/engine.js";

export type Job = { query: string } | { bytes: Uint8Array };
export type Done = { text: string } | { error: string };

let ready: Promise<void> | undefined;

async function run(job: Job): Promise<Done> {
  try {
    await ready;
    if ("bytes" in job) return { text: decode(job.bytes, "input") };
    return { text: call("view", {}, undefined, { text: job.query, isJson: false }).text };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

async function download(url: string): Promise<void> {
  try {
    await start(fetch(url));
  } catch (error) {
    throw new Error(`The engine could not be loaded (${error}). Reload the page to try again.`);
  }
}

addEventListener("message", async ({ data }: MessageEvent<Job | { engine: string }>) => {
  if ("engine" in data) ready = download(data.engine);
  else postMessage(await run(data));
});
