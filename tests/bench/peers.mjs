// Builds upstream's Go implementations, gives them their schemas, and runs them as contenders.
import { execFileSync, spawn } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { HERE, ROOT, WORK } from "./paths.mjs";

/** structured-merge-diff v7 needs Go 1.27, which an older `go` fetches when it is named. */
const V7_TOOLCHAIN = "go1.27.3";
const LARGE = { encoding: "utf8", maxBuffer: 2 ** 28, stdio: ["ignore", "pipe", "inherit"] };

/** Returns the commands that start a module's native and wasm builds. */
function build(folder, name, env) {
  const go = (args, extra) =>
    execFileSync("go", args, { ...LARGE, cwd: join(HERE, folder), env: { ...process.env, ...env, ...extra } });
  const [native, wasm] = [join(WORK, name), join(WORK, `${name}.wasm`)];
  go(["build", "-buildvcs=false", "-o", native, "."]);
  go(["build", "-buildvcs=false", "-ldflags=-s -w", "-o", wasm, "."], { GOOS: "js", GOARCH: "wasm" });
  const loader = join(go(["env", "GOROOT"]).trim(), "lib/wasm/wasm_exec_node.js");
  return { native: [native], wasm: [process.execPath, "--stack-size=8192", loader, wasm] };
}

/** The real server's models of the core API group, fetched once. */
function coreModels() {
  const file = join(WORK, "core-openapi.json");
  if (!existsSync(file)) {
    writeFileSync(
      file,
      execFileSync(join(ROOT, "tools/cluster.sh"), ["kubectl", "get", "--raw", "/openapi/v3/api/v1"], LARGE),
    );
  }
  return JSON.parse(readFileSync(file, "utf8")).components.schemas;
}

const typeNameOf = ({ definition, request }) =>
  definition ? definition.spec.names.kind : `io.k8s.api.core.v1.${JSON.parse(request.config).kind}`;

function customModel({ spec: { group, names, versions } }) {
  const metadata = { $ref: "#/components/schemas/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta" };
  const { properties } = versions[0].schema.openAPIV3Schema;
  return {
    type: "object",
    properties: { apiVersion: { type: "string" }, kind: { type: "string" }, metadata, ...properties },
    "x-kubernetes-group-version-kind": [{ group, version: versions[0].name, kind: names.kind }],
  };
}

function start([command, ...args], schemaFile) {
  // Go's wasm loader refuses an environment of more than a few kilobytes.
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"], env: {} });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async run(job, milliseconds) {
      child.stdin.write(`${JSON.stringify({ ...job.request, schemaFile, typeName: typeNameOf(job), milliseconds })}\n`);
      const { done, value } = await answers.next();
      if (done) throw new Error(`${[command, ...args].at(-1)} ended without an answer`);
      const { nanoseconds, result } = JSON.parse(value);
      return { milliseconds: nanoseconds / 1e6, result };
    },
    stop: () => child.stdin.end(),
  };
}

/** Starts the peers for objects of the core group and of these CRDs, and returns them by name. */
export function startPeers(definitions) {
  const [modelsFile, typesFile] = [join(WORK, "models.json"), join(WORK, "types.yaml")];
  const customModels = definitions.map((definition) => [definition.spec.names.kind, customModel(definition)]);
  writeFileSync(modelsFile, JSON.stringify({ ...coreModels(), ...Object.fromEntries(customModels) }));
  const peer = build("peer", "peer");
  writeFileSync(typesFile, execFileSync(peer.native[0], [modelsFile], LARGE));
  const peers = { "Go native": start(peer.native, modelsFile), "Go wasm": start(peer.wasm, modelsFile) };
  try {
    const v7 = build("peer/v7", "peer-v7", { GOTOOLCHAIN: `${V7_TOOLCHAIN}+auto` });
    return { ...peers, "v7 native": start(v7.native, typesFile), "v7 wasm": start(v7.wasm, typesFile) };
  } catch {
    console.error(`bench: structured-merge-diff v7 did not build with ${V7_TOOLCHAIN}, and is left out`);
    return peers;
  }
}
