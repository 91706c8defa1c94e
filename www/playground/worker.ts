// Runs the engine away from the page, so that typing never waits for an answer.

import start, { __wbg_reset_state, answer, decode } from "#worker";

export type Job = { query: string } | { bytes: Uint8Array };
export type Done = { text: string } | { error: string };

let ready: Promise<void> | undefined;

async function run(job: Job): Promise<Done> {
  try {
    await ready;
    if ("bytes" in job) return { text: decode(job.bytes) };
    return { text: answer(job.query) };
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
      // Memory ran out in mid-call, which leaves the instance unusable.
      __wbg_reset_state();
      return {
        error: `The engine stopped, most likely because the inputs need more memory than there is (${error.message}).`,
      };
    }
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

async function download(url: string): Promise<void> {
  try {
    await start({ module_or_path: fetch(url) });
  } catch (error) {
    throw new Error(`The engine could not be loaded (${error}). Reload the page to try again.`);
  }
}

addEventListener("message", async ({ data }: MessageEvent<Job | { engine: string }>) => {
  if ("engine" in data) ready = download(data.engine);
  else postMessage(await run(data));
});
