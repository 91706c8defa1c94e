// Scratch folders outside the checkout, and the package installed in one.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { definitionOf } from "../definition.mjs";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const CONSUMER_MODULES = join(ROOT, "tests/package/consumer/node_modules");

const folders = [];
process.on("exit", () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A new folder with these files, which lasts as long as the process. */
export function scratch(files = {}) {
  folders.push(realpathSync(mkdtempSync(join(tmpdir(), "fieldlens-"))));
  return writeFiles(folders.at(-1), files);
}

export function spawn(cwd, [command, ...args], { env, ...options } = {}) {
  const all = { ...process.env, NODE_TEST_CONTEXT: undefined, ...env };
  const result = spawnSync(command, args, { cwd, env: all, encoding: "utf8", maxBuffer: 1 << 30, ...options });
  if (result.error && result.error.code !== "EPIPE") throw result.error;
  return result;
}

/** Runs a command that has to succeed, and returns what it printed. */
export function run(cwd, words, options) {
  const { status, stdout, stderr } = spawn(cwd, words, options);
  assert.equal(status, 0, `${words.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

export const tool = (name) => join(CONSUMER_MODULES, ".bin", name);

/** Each Vite has a command of the same name, so that in `.bin` may be any of them. */
export const vite = (major) => join(CONSUMER_MODULES, major === 8 ? "vite" : `vite${major}`, "bin/vite.js");

/** Packs what `make bundle` has built. */
export function pack() {
  const folder = scratch();
  const [{ filename }] = JSON.parse(
    run(ROOT, ["npm", "pack", "--ignore-scripts", "--json", "--pack-destination", folder]),
  );
  return join(folder, filename);
}

/** A project that has installed the package from a tarball or a URL. */
export function project(source, { flags = ["--offline"], env } = {}) {
  const folder = scratch({ "package.json": '{ "private": true, "type": "module" }' });
  run(folder, ["npm", "install", "--no-audit", "--no-fund", ...flags, source], { env });
  return folder;
}

export const configMap = (data, name = "demo") => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data });

/** A CRD for example.com/v1, with these properties under `spec`. */
export const crd = (kind, properties, scope) => definitionOf(kind, { spec: { type: "object", properties } }, { scope });

export const custom = (kind, spec, name = "demo") => ({ apiVersion: "example.com/v1", kind, metadata: { name }, spec });

export const KEYED_LIST = {
  type: "array",
  "x-kubernetes-list-type": "map",
  "x-kubernetes-list-map-keys": ["name"],
  items: { type: "object", required: ["name"], properties: { name: { type: "string" } } },
};

/** A statement that sets `verdict`, given the package as `fieldlens`. */
export const CONFLICT = `
const config = (mode) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "demo" }, data: { mode } });
const live = fieldlens.apply({ manager: "helm", config: config("fast") }).object;
const verdict = fieldlens.apply({ manager: "argo", live, config: config("safe") }).status.message;`;
export const VERDICT = 'Apply failed with 1 conflict: conflict with "helm": .data.mode';

/** Kubernetes 1.34 drops its tolerance, and later releases keep it. */
export const autoscaler = (scaleUp = { tolerance: "10m" }) => ({
  apiVersion: "autoscaling/v2",
  kind: "HorizontalPodAutoscaler",
  metadata: { name: "demo" },
  spec: {
    scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
    maxReplicas: 5,
    behavior: { scaleUp },
  },
});

/** Only Kubernetes 1.35 has `workloadRef`. */
export const GANG_POD = {
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "demo" },
  spec: { workloadRef: { name: "job", podGroup: "workers" }, containers: [{ name: "app", image: "app" }] },
};
