// Runs the job in a file once, in a process of its own, and prints its time since the import and its wasm memory.
import { readFileSync } from "node:fs";
import { runnerOf } from "./jobs.mjs";

const job = JSON.parse(readFileSync(process.argv[2], "utf8"));

// The package does not export its memory, so it is taken from the instance as that is made.
let instance;
const { Instance, instantiate } = WebAssembly;
WebAssembly.Instance = new Proxy(Instance, {
  construct(_, args) {
    instance = new Instance(...args);
    return instance;
  },
});
WebAssembly.instantiate = async (...args) => {
  const made = await instantiate(...args);
  instance = made.instance ?? made;
  return made;
};

const start = performance.now();
runnerOf(await import("fieldlens"), job)();
const milliseconds = performance.now() - start;

// Linear memory never shrinks, so its final size is its peak.
console.log(JSON.stringify({ milliseconds, bytes: instance.exports.memory.buffer.byteLength }));
