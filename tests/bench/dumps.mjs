// Whole dumps on the command line, from YAML to report, and the lint of a very large CRD.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { definitionOf } from "../definition.mjs";
import { deployment } from "./inputs.mjs";
import { ROOT, WORK } from "./paths.mjs";
import { interleaved, median, ratio, timeOf } from "./timing.mjs";

const FOLDER = join(WORK, "dumps");
const NAME = "the-name";
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

function save(name, text) {
  writeFileSync(join(FOLDER, name), text);
  return join(FOLDER, name);
}

function manifest(image) {
  const env = times(3, (n) => ({ name: `SETTING_${n}`, value: `value-${n}` }));
  const resources = { requests: { cpu: "250m", memory: "128Mi" } };
  const small = deployment({ containers: [{ name: "api", image, ports: [{ containerPort: 8080 }], env, resources }] });
  return { ...small, metadata: { ...small.metadata, name: NAME } };
}

/** `count` manifests as one stream, and as many live objects with another image as the List that kubectl prints. */
function dumpOf(engine, count) {
  const request = { manager: "kubectl", config: manifest("api:1"), now: "2025-01-01T00:00:00Z" };
  const [config, live] = [manifest("api:2"), engine.apply(request).object];
  const copies = (text) => times(count, (n) => text.replace(NAME, `api-${n}`));
  const item = `- ${engine.apply({ ...request, format: "yaml" }).text.replace(/\n(?=.)/g, "\n  ")}`;
  const texts = [config, live].map((object) => copies(JSON.stringify(object)));
  return {
    manifests: save(`manifests-${count}.yaml`, copies(engine.annotate({ live: config })).join("---\n")),
    live: save(`live-${count}.yaml`, `apiVersion: v1\nitems:\n${copies(item).join("")}kind: List\n`),
    floor: () => texts[0].map((text, n) => [JSON.parse(text), JSON.stringify(JSON.parse(texts[1][n]))]),
  };
}

const PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** Runs the command line, whose report must match `expected`. Returns its peak memory. */
function fieldlens(expected, ...words) {
  const { stdout, stderr } = spawnSync(process.execPath, ["--import", PEAK, join(ROOT, "pkg/cli.js"), ...words], {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (!stdout.includes(expected)) throw new Error(`fieldlens ${words.join(" ")} does not say "${expected}": ${stderr}`);
  return Number(stderr.trim().split("\n").at(-1));
}

/** In a new process, since the engine's memory has then to grow. */
function readInNewProcess(file, count) {
  const program = 'console.log(require("fieldlens").read(fs.readFileSync(process.argv[1], "utf8")).objects.length)';
  const found = Number(execFileSync(process.execPath, ["--eval", program, file], { cwd: ROOT, encoding: "utf8" }));
  if (found !== count) throw new Error(`read() finds ${found} of the ${count} objects in ${file}`);
}

/** kubeconform on as many cores as there are, with a real server's schema of a Deployment in a local file. */
function kubeconform(manifests, count) {
  const schema = join(FOLDER, "deployment.json");
  if (!existsSync(schema)) {
    const get = ["kubectl", "get", "--raw", "/openapi/v3/apis/apps/v1"];
    const { components } = JSON.parse(execFileSync(join(ROOT, "tools/cluster.sh"), get, { maxBuffer: 2 ** 26 }));
    writeFileSync(schema, JSON.stringify({ $ref: "#/components/schemas/io.k8s.api.apps.v1.Deployment", components }));
  }
  const words = ["-n", availableParallelism(), "-schema-location", join(FOLDER, "{{.ResourceKind}}.json"), manifests];
  return () => {
    const summary = execFileSync("kubeconform", ["-summary", ...words], { encoding: "utf8" });
    if (!summary.includes(`Valid: ${count},`)) throw new Error(`kubeconform does not pass them all: ${summary}`);
  };
}

/** Shaped like an operator's: mostly descriptions, with some lists that look keyed and say nothing of it. */
function largeDefinition(engine) {
  const description = "What this field is for, and what happens if it is left out. ".repeat(4).trim();
  const object = (properties) => ({ type: "object", description, properties });
  const named = (count, make) => Object.fromEntries(times(count, (n) => [`field${n}`, make(n)]));
  const item = object({ name: { type: "string" }, ...named(6, () => ({ type: "string", description })) });
  const group = (n) => (n % 8 ? item : { type: "array", items: { ...item, required: ["name"] } });
  return engine.annotate({
    live: definitionOf("Monitor", { spec: object(named(10, () => object(named(28, group)))) }),
  });
}

/** Each row is a target: what is measured, its limit, the ratio, and the times behind it. */
export async function measureDumps(engine, effort, { crd, "no-go": lacksGo }) {
  mkdirSync(FOLDER, { recursive: true });
  const rows = [];
  async function compare(what, limit, job, base) {
    console.error(`bench: ${what}`);
    const timers = { job: (slice) => timeOf(job, slice), base: (slice) => timeOf(base, slice) };
    const time = await interleaved(timers, { ...effort, rounds: Math.min(effort.rounds, 7), slow: Infinity });
    rows.push({ what, limit, ratio: ratio(time.job, time.base), times: [median(time.job), median(time.base)] });
  }
  const counts = [500, 2300, 5000, 10000, 23000];
  const dumps = Object.fromEntries(counts.map((count) => [count, dumpOf(engine, count)]));
  const inputs = (count) => ["--live", dumps[count].live, dumps[count].manifests];
  const apply = (count, ...flags) => fieldlens(`${count} configured`, "apply", ...flags, ...inputs(count));

  await compare("`apply` of 5,000 changed Deployments against the floor", 25, () => apply(5000), dumps[5000].floor);
  await compare(
    "`rehearse` of them against the floor",
    25,
    () =>
      fieldlens("updated   Deployment shop/api-4999", "rehearse", "--tool=kubectl", "--server-side", ...inputs(5000)),
    dumps[5000].floor,
  );
  await compare(
    "500 conflicts, with their fixes, against the forced writes",
    3,
    () => fieldlens("500 refused", "apply", "--field-manager=other", ...inputs(500)),
    () => apply(500, "--field-manager=other", "--force-conflicts"),
  );
  if (!lacksGo) {
    await compare(
      "10,000 manifests with no live objects against kubeconform",
      1.5,
      () => fieldlens("10000 created", "apply", dumps[10000].manifests),
      kubeconform(dumps[10000].manifests, 10000),
    );
  }

  const peaks = [];
  const sized = (count, index) => () => {
    peaks[index] = apply(count);
  };
  await compare("Time for ten times the objects, up to a dump of 62 MiB", 11, sized(23000, 0), sized(2300, 1));
  rows.push({ what: "Memory for those", limit: 11, ratio: peaks[0] / peaks[1], times: [] });

  const read = (count) => () => readInNewProcess(dumps[count].live, count);
  await compare("Time for `read()` of those dumps", 11, read(23000), read(2300));

  const definition = crd ? readFileSync(crd, "utf8") : largeDefinition(engine);
  // A text that the engine has seen is not read again.
  let copy = 0;
  const fresh = () => `${definition}# ${copy++}\n`;
  await compare(
    `\`lint\` of a CRD of ${Math.round(definition.length / 1000)} KB against loading it`,
    3,
    () => engine.lint(fresh()),
    () => engine.loadSchema(fresh()),
  );
  return rows;
}
