// Sends one write and records it so that it stands alone.
import { isDeepStrictEqual } from "node:util";

export function collectionPath({ namespace, plural }, { apiVersion }) {
  return `/${apiVersion.includes("/") ? "apis" : "api"}/${apiVersion}${namespace ? `/namespaces/${namespace}` : ""}/${plural}`;
}

export const objectPath = (subject, version) => `${collectionPath(subject, version)}/${subject.name}`;

async function sendByKubectl(server, path, { op, manager, serverSide, force, body, text }) {
  const args = [
    op === "kubectl-apply" ? "apply" : "replace",
    manager && `--field-manager=${manager}`,
    serverSide && "--server-side",
    force && "--force-conflicts",
  ];
  const { ok, stderr } = await server.kubectl(args.filter(Boolean), text ?? JSON.stringify(body));
  return ok ? { ok, object: await server.read(path) } : { ok, stderr };
}

async function sendByHttp(server, path, write) {
  const { op, manager, force, fieldValidation, subresource, patchType, body, text, dryRun } = write;
  const options = { fieldManager: manager, force, fieldValidation, dryRun: dryRun && "All" };
  const query = Object.entries(options).filter(([, value]) => value);
  const target = op === "create" ? path.replace(/\/[^/]*$/, "") : [path, subresource].filter(Boolean).join("/");
  const { ok, answer, warnings } = await server.send(
    { create: "POST", update: "PUT" }[op] ?? "PATCH",
    `${target}?${new URLSearchParams(query)}`,
    { body: text ?? body, patchType: op === "apply" ? op : patchType },
  );
  const result = ok ? { object: subresource === "scale" ? await server.read(path) : answer } : { status: answer };
  return { ok, ...result, ...(warnings.length && { warnings }) };
}

const clock = () => new Date().toISOString().replace(/\.\d+/, "");

/** The times that the server put on managedFields entries during a request that began at `start`. */
function stampsSince(start, live, object) {
  const isOld = (entry) => live?.metadata.managedFields?.some((old) => isDeepStrictEqual(old, entry));
  const entries = object?.metadata.managedFields ?? [];
  return [...new Set(entries.filter((entry) => entry.time >= start && !isOld(entry)).map(({ time }) => time))];
}

/** Whether a controller inside the server wrote to the object between our read and our write. */
async function raced(server, path, live, { object }) {
  const controlled = (version) => version?.metadata.managedFields?.find(({ manager }) => manager === "kube-apiserver");
  const after = object ?? (await server.read(path));
  const seen = (version) => [controlled(version)?.time, version?.status.conditions, version?.status.acceptedNames];
  return live !== null && !isDeepStrictEqual(seen(live), seen(after));
}

/** Resolves to `{ step }`, or to `{ dropped }` with the reason why the answer is no fair test. */
export async function recordStep(server, subject, path, live, write) {
  const byKubectl = write.op.startsWith("kubectl");
  const start = clock();
  const expect = await (byKubectl ? sendByKubectl : sendByHttp)(server, path, write).catch((error) => {
    if (error.code !== "ECONNRESET") throw error;
  });
  if (!expect) return { dropped: "the server hung up, as it does when its handler panics" };
  const stamps = stampsSince(start, live, expect.object);
  if (stamps.length > 1 && !byKubectl) return { dropped: "the clock ticked during the write" };
  if (subject.definition && write.subresource === "scale" && write.op === "apply" && expect.status?.code === 500) {
    return { dropped: "the server's fault in applying to a custom scale" };
  }
  if ([429, 503, 504].includes(expect.status?.code)) return { dropped: "the server was overloaded" };
  if (write.dryRun && /already allocated/.test(expect.status?.message)) {
    return { dropped: "another scenario held the address or port" };
  }
  if (subject.isSettled && (await raced(server, path, live, write.dryRun ? {} : expect)))
    return { dropped: "a controller wrote first" };
  return { step: { ...write, now: stamps[0] ?? start, live, expect } };
}
