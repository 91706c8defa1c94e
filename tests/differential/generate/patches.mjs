import { isMap, isNested, valueAt } from "../json.mjs";
import { contentOf, edited, editsTowards, partOf } from "./edits.mjs";

const pointer = (path) => path.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

export function jsonPatch(live, manifest, random) {
  const operations = editsTowards(live, manifest, random).map(({ path, value }) => {
    if (value === undefined) return { op: "remove", path: pointer(path) };
    const op = valueAt(live, path) !== undefined && random.chance(0.8) ? "replace" : "add";
    return { op, path: pointer(path), value };
  });
  const content = contentOf(live);
  if (!content.length || random.chance(0.55)) return operations;
  const { path, value } = random.pick(content);
  const item = random.pick(content.filter((place) => typeof place.path.at(-1) === "number")) ?? { path, value };
  const sibling = (key) => pointer([...item.path.slice(0, -1), key]);
  const extra = random.pick([
    { op: "test", path: pointer(path), value },
    { op: "test", path: pointer(path), value: random.pick([value, "other", null]) },
    { op: "remove", path: pointer(item.path) },
    { op: "remove", path: sibling(random.pick([-1, 0, 9])) },
    { op: "add", path: sibling(random.pick(["-", 0, -1])), value: item.value },
    { op: "move", from: pointer(item.path), path: sibling(random.pick([0, "-"])) },
    { op: "copy", from: "/metadata/name", path: "/metadata/labels/copied" },
    { op: "copy", from: "/metadata/labels", path: "/metadata/annotations" },
    { op: "replace", path: pointer([...path.slice(0, -1), "absent"]), value },
    { op: "add", path: "/metadata/managedFields", value: random.pick([[{}], []]) },
    { op: "remove", path: "/metadata/managedFields/0" },
  ]);
  return random.chance(0.5) ? [extra, ...operations] : [...operations, extra];
}

function nest(patch, path, value) {
  let parent = patch;
  for (const key of path.slice(0, -1)) {
    parent[key] ??= {};
    parent = parent[key];
  }
  parent[path.at(-1)] = value;
}

function withoutIdentity({ apiVersion, kind, metadata: { name, namespace, ...metadata }, ...rest }) {
  return Object.keys(metadata).length ? { metadata, ...rest } : rest;
}

export function mergePatch(live, manifest, random) {
  const edits = editsTowards(live, manifest, random);
  const target = edited(live, edits);
  const patch = random.chance(0.2) ? { metadata: { labels: manifest.metadata.labels } } : {};
  for (const { path } of edits) {
    // A merge patch cannot reach into a list, so it carries the whole list.
    const index = path.findIndex((key) => typeof key === "number");
    const reach = index < 0 ? path : path.slice(0, index);
    nest(patch, reach, valueAt(target, reach) ?? null);
  }
  return patch;
}

/** A guess at a list's merge key. Wrong guesses are wanted too: they put directives on lists that do not merge. */
const mergeKeyOf = (items) =>
  ["containerPort", "mountPath", "port", "uid", "topologyKey", "name", "type", "ip"].find((key) =>
    items.every((item) => item?.[key] !== undefined && !isNested(item[key])),
  );

const MERGING_LISTS =
  /^(containers|initContainers|env|ports|volumes|volumeMounts|imagePullSecrets|hostAliases|finalizers|ownerReferences|conditions|webhooks|secrets|addresses|topologySpreadConstraints|matchConditions|podCIDRs)$/;

function directList(patch, name, liveItems, random) {
  const items = patch[name];
  const both = [...items, ...liveItems];
  if (!both.some(isNested)) {
    if (random.chance(0.5)) patch[`$deleteFromPrimitiveList/${name}`] = liveItems.slice(0, 1);
    else patch[`$setElementOrder/${name}`] = [...new Set(random.chance(0.7) ? both : random.shuffled(both))];
    return;
  }
  const key = mergeKeyOf(both);
  const directive = key ? random.weighted({ order: 4, delete: 4, replace: 1, retain: 1 }) : "replace";
  const others = key && liveItems.filter((old) => !items.some((item) => item[key] === old[key]));
  if (directive === "replace") items.push({ $patch: "replace" });
  if (directive === "retain" && items.length) items[0].$retainKeys = Object.keys(items[0]).sort();
  if (directive === "delete" && both.length)
    items.push({ [key]: random.pick(others.length ? others : both)[key], $patch: "delete" });
  if (directive === "order") {
    const order = random.pick([
      [...others, ...items],
      [...items, ...others],
      [...items],
      random.shuffled([...items, ...others]),
    ]);
    patch[`$setElementOrder/${name}`] = order.map((item) => ({ [key]: item[key] }));
    if (random.chance(0.2)) delete patch[name];
  }
}

function addDirectives(patch, live, random) {
  for (const [name, value] of Object.entries(patch)) {
    const old = live?.[name];
    if (Array.isArray(value)) {
      const liveItems = Array.isArray(old) ? old : [];
      const merges = MERGING_LISTS.test(name);
      for (const item of merges ? value.filter(isMap) : []) {
        addDirectives(
          item,
          liveItems.find((candidate) => candidate?.name === item.name),
          random,
        );
      }
      if (random.chance(merges ? 0.4 : 0.04)) directList(patch, name, liveItems, random);
    } else if (isMap(value)) {
      addDirectives(value, old, random);
      if (/strategy$/i.test(name) && random.chance(0.6)) value.$retainKeys = Object.keys(value).sort();
      else if (!/^(metadata|spec|template)$/.test(name) && random.chance(0.1)) {
        const retained = { $retainKeys: Object.keys(value).slice(random.pick([0, 0, 0, 1])) };
        Object.assign(
          value,
          random.pick([{ $patch: "replace" }, { $patch: "replace" }, { $patch: "delete" }, retained]),
        );
      }
    }
  }
  const dropped = isMap(live) && random.chance(0.1) && random.pick(Object.keys(live));
  if (dropped && !(dropped in patch) && !/^(apiVersion|kind|name|namespace|metadata|spec|uid)$/.test(dropped)) {
    patch[dropped] = null;
  }
}

export function strategicPatch(live, manifest, random) {
  const patch = structuredClone(withoutIdentity(partOf(manifest, random)));
  if (random.chance(0.75)) addDirectives(patch, live, random);
  return patch;
}
