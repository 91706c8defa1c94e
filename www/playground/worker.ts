// Runs the engine away from the page, so that typing never waits for an answer.

import start, { __wbg_reset_state, answer, decode } from "#worker";
import { messageOf } from "./error.js";

export type Job = { query: string } | { bytes: Uint8Array };
export type Done = { text: string } | { error: string };

let ready: Promise<void> | undefined;

async function run(job: Job): Promise<Done> {
  try {
    await ready;
    return { text: "bytes" in job ? decode(job.bytes) : answerOrReset(job.query) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/**
 * `answer` throws only if memory or the stack runs out in mid-call, which leaves the instance unusable. Browsers do not
 * agree on the error's class.
 */
function answerOrReset(query: string): string {
  try {
    return answer(JSON.parse(query));
  } catch (error) {
    __wbg_reset_state();
    const cause = messageOf(error);
    throw new Error(`The engine stopped, most likely because the inputs need more memory than there is (${cause}).`);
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
