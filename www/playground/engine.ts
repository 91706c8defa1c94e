// The page's end of the worker.

import type { Done, Job } from "./worker.js";

interface Waiting {
  channel: string;
  job: Job;
  resolve(text: string | undefined): void;
  reject(error: Error): void;
}

/** Sends one job at a time, so that a burst of typing costs one more answer and not one for each key. */
export class Engine {
  readonly #worker: Worker;
  readonly #queue: Waiting[] = [];
  #running: Waiting | undefined;
  #failure: string | undefined;

  constructor(script: string, engine: string) {
    // A worker from a URL takes its policy from headers, which a static host may not let us set. A blob inherits ours.
    const loader = new Blob([`import ${JSON.stringify(script)};`], { type: "text/javascript" });
    this.#worker = new Worker(URL.createObjectURL(loader), { type: "module" });
    this.#worker.postMessage({ engine });
    this.#worker.onmessage = ({ data }: MessageEvent<Done>) => this.#finish(data);
    this.#worker.onerror = () => {
      this.#failure = "The engine could not be started. Reload the page to try again.";
      this.#finish({ error: this.#failure });
    };
  }

  /** Resolves to nothing if a later query on the same channel takes this one's place before it is sent. */
  ask(channel: string, query: string): Promise<string | undefined> {
    return this.#enqueue(channel, { query });
  }

  decode(bytes: Uint8Array): Promise<string | undefined> {
    return this.#enqueue("", { bytes });
  }

  #enqueue(channel: string, job: Job): Promise<string | undefined> {
    const outdated = channel ? this.#queue.findIndex((waiting) => waiting.channel === channel) : -1;
    if (outdated >= 0) this.#queue.splice(outdated, 1)[0]?.resolve(undefined);
    return new Promise((resolve, reject) => {
      this.#queue.push({ channel, job, resolve, reject });
      if (!this.#running) this.#next();
    });
  }

  #next(): void {
    this.#running = this.#queue.shift();
    if (!this.#running) return;
    if (this.#failure) this.#finish({ error: this.#failure });
    else this.#worker.postMessage(this.#running.job);
  }

  #finish(done: Done): void {
    if ("error" in done) this.#running?.reject(new Error(done.error));
    else this.#running?.resolve(done.text);
    this.#next();
  }
}
