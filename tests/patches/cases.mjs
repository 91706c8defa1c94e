// Corners of patching and of kubectl that random scenarios seldom reach. Only the requests are written here:
// record.mjs asks a real server for the answers.

import { definitionOf } from "../definition.mjs";

const container = (name, more) => ({ name, image: "app:1", ...more });
const env = (...names) => [...names].flat().map((name, index) => ({ name, value: `v${index}` }));
const named = (names) => [...names].map((name) => ({ name }));
const deletion = (name) => ({ name, $patch: "delete" });

const deployment = (pod, metadata, spec) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { ...metadata },
  spec: {
    selector: { matchLabels: { app: "a" } },
    template: { metadata: { labels: { app: "a" } }, spec: { containers: [container("a")], ...pod } },
    ...spec,
  },
});
const withEnv = (names) => deployment({ containers: [container("a", { env: env([...names]) })] });
const withFinalizers = (names) => deployment({}, { finalizers: [...names].map((name) => `example.com/${name}`) });
const configMap = (data, metadata) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { ...metadata }, data });
const service = (...ports) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: {},
  spec: { ports: ports.map(([port, protocol]) => ({ name: `${protocol.toLowerCase()}-${port}`, port, protocol })) },
});
const thing = (spec) => ({ apiVersion: "patches.example.com/v1", kind: "Thing", metadata: {}, spec });

export const DEFINITION = definitionOf(
  "Thing",
  { spec: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
  { group: "patches.example.com" },
);

const create = (body) => ({ op: "create", manager: "creator", body });
const patch = (patchType, body, options) => ({
  op: "patch",
  patchType,
  manager: "patcher",
  [typeof body === "string" ? "text" : "body"]: body,
  ...options,
});
/** `NAME` stands for the object's name. */
const update = (members, options) => ({
  op: "update",
  manager: "updater",
  text: `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"NAME"},${members}}`,
  ...options,
});
const numbered = (count, member) => Array.from({ length: count }, (_, n) => member(`"k${n}"`)).join();
const repeats = (count) => numbered(count, (key) => `${key}:"1",${key}:"2"`);
const farRepeats = `"a":"1","a":"2",${repeats(10)},"a":"3"`;
const warnedThenStrict = (write) => ["Warn", "Strict"].map((fieldValidation) => write({ fieldValidation }));
const kubectl = (body, options) => ({ op: "kubectl-apply", body, ...options });
const serverSide = (body, options) => kubectl(body, { serverSide: true, ...options });
const replace = (body) => ({ op: "kubectl-replace", body });

const json = (operations, options) => [
  create(thing({ list: [1, 2, 3], map: { a: 1, "x/y~": 2 }, html: "a<b", none: null, text: "t" })),
  patch("json", operations, options),
];
const op = (name, path, more) => ({ op: name, path, ...more });

const LIVE = deployment(
  {
    containers: [container("a", { env: env([..."ABCD"]), args: ["x"] }), container("b")],
    volumes: [{ name: "v", emptyDir: {} }],
  },
  { finalizers: ["example.com/a", "example.com/b"], labels: { a: "1", b: "2" } },
);
const strategic = (body, options) => [create(LIVE), patch("strategic", body, options)];
const inPod = (spec, options) => strategic({ spec: { template: { spec } } }, options);
const inContainer = (more) => inPod({ containers: [{ name: "a", ...more }] });
const ordered = (order, items) => inContainer({ "$setElementOrder/env": named(order), ...(items && { env: items }) });

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
const reapplied = (...bodies) => bodies.map((body) => kubectl(body));
const otherEnv = patch("strategic", { spec: { template: { spec: { containers: [{ name: "a", env: env("X") }] } } } });
const LONG_AGO = "2020-01-01T00:00:00Z";
const LETTERS = "ABCDEFGHIJKLMNOP";

/** Each case's writes, to an object of its own. */
export const CASES = {
  "json: replace adds a missing member": json([op("replace", "/spec/new", { value: 1 })]),
  "json: replace past a list's end": json([op("replace", "/spec/list/3", { value: 1 })]),
  "json: negative indices": json([op("add", "/spec/list/-1", { value: 9 }), op("remove", "/spec/list/-4")]),
  "json: an index too negative": json([op("add", "/spec/list/-5", { value: 9 })]),
  "json: signs and zeros in an index": json([op("remove", "/spec/list/+01")]),
  "json: only add knows the dash": json([op("remove", "/spec/list/-")]),
  "json: no value is null": json([op("add", "/spec/new"), op("add", "/spec/list/-")]),
  "json: a missing member tests as null": json([op("test", "/spec/new", { value: null })]),
  "json: a missing parent does not": json([op("test", "/spec/new/x", { value: null })]),
  "json: a missing member copies as null": json([op("copy", "/spec/text", { from: "/spec/new" })]),
  "json: a missing member does not move": json([op("move", "/spec/text", { from: "/spec/new" })]),
  "json: move within a list": json([op("move", "/spec/list/2", { from: "/spec/list/0" })]),
  "json: move into itself": json([op("move", "/spec/map/b", { from: "/spec/map" })]),
  "json: copy into itself": json([op("copy", "/spec/map/b", { from: "/spec/map" }), op("remove", "/spec/map/b/a")]),
  "json: escapes in a pointer": json([op("remove", "/spec/map/x~1y~0")]),
  "json: text before the first slash": json([op("remove", "junk/spec/text")]),
  "json: through null": json([op("add", "/spec/none/x", { value: 1 })]),
  "json: through a scalar": json([op("add", "/spec/text/x", { value: 1 })]),
  "json: add at the root": json([op("add", "", { value: {} })]),
  "json: a scalar in place of the root": json([op("replace", "", { value: 1 })]),
  "json: a list in place of the root": json([op("replace", "", { value: [] })]),
  "json: a test compares text": json([op("test", "/spec/html", { value: "a<b" })]),
  "json: a test spelled as Go spells it": json('[{"op":"test","path":"/spec/html","value":"a\\u003cb"}]'),
  "json: a test of a whole number spelled as a float": json('[{"op":"test","path":"/spec/list/0","value":1.0}]'),
  "json: a test of a list with such a number": json('[{"op":"test","path":"/spec/list","value":[1,2e0,3]}]'),
  "json: a test of a list with spaces in it": json('[{"op":"test","path":"/spec/list","value":[ 1, 2, 3 ]}]'),
  "json: a test with a needless escape": json('[{"op":"test","path":"/spec/text","value":"\\u0074"}]'),
  "json: a test with a needless escape in a key": json(
    '[{"op":"test","path":"/spec/map","value":{"\\u0061":1,"x/y~":2}}]',
  ),
  "json: a test spelled as Go spells it, beside one that is not": json(
    '[{"op":"test","path":"/spec/html","value":"a\\u003cb"},{"op":"add","path":"/spec/text","value":"<"}]',
  ),
  "json: a float in place of an integer": json('[{"op":"replace","path":"/spec/list/0","value":1.0}]'),
  "json: an unknown member, strictly": json([op("remove", "/spec/text", { why: 1 })], { fieldValidation: "Strict" }),
  "json: a number for a path": json([op("remove", 1)]),
  "json: a number for a path, unchecked": json([op("remove", 1)], { fieldValidation: "Ignore" }),
  "json: a null operation": json([null]),
  "json: not a list": json({}),
  "json: another kind": json([op("replace", "/kind", { value: "Other" })]),
  "json: no kind": json([op("remove", "/kind")]),
  "json: another version": json([op("replace", "/apiVersion", { value: "patches.example.com/v2" })]),
  "json: another built-in kind": [create(configMap({})), patch("json", [op("replace", "/kind", { value: "Secret" })])],
  "json: null": json("null"),
  "json: too many operations": json(Array(10_001).fill(op("test", "/spec/text", { value: "t" }))),
  "json: copies that double": json(Array.from({ length: 20 }, (_, n) => op("copy", `/spec/c${n}`, { from: "/spec" }))),
  "merge: a list, unchecked": [create(thing({})), patch("merge", [1], { fieldValidation: "Ignore" })],
  "merge: a float in place of an integer": [create(thing({ a: 1 })), patch("merge", '{"spec":{"a":1e0}}')],
  "merge: a Namespace outlives the finalizers in its metadata": [
    {
      op: "apply",
      manager: "creator",
      body: { apiVersion: "v1", kind: "Namespace", metadata: { finalizers: ["a/b"], deletionTimestamp: LONG_AGO } },
    },
    patch("merge", { metadata: { finalizers: null } }),
  ],
  "update: a repeated key adds to the first in a Go struct": [
    create(configMap({})),
    update('"data":{"a":"1","b":"1"},"data":{"b":"2","c":"2"},"data":{"c":"3"},"metadata":{"labels":{"a":"1"}}'),
    update('"data":{"a":"1"},"data":null'),
    update('"metadata":{"finalizers":["a/a","a/b"],"finalizers":["a/c"]}'),
  ],
  "update: a repeated key is reported once, and reports stop at 100": [
    create(configMap({})),
    ...[
      `"data":{${farRepeats}}`,
      `"data":{${repeats(120)}}`,
      `"data":{${repeats(95)}},${numbered(9, (key) => `${key}:1`)}`,
    ].flatMap((members) => warnedThenStrict((options) => update(members, options))),
  ],
  "merge: a repeated key is reported once, and reports of them stop at 100": [
    create(thing({})),
    ...[farRepeats, repeats(120)].flatMap((members) =>
      warnedThenStrict((options) => patch("merge", `{"spec":{${members}},"unknown":1}`, options)),
    ),
  ],

  "strategic: null": strategic("null"),
  "strategic: new items go first": inContainer({ env: env("X", "C") }),
  "strategic: named items take the patch's order": inContainer({ env: env("D", "B") }),
  "strategic: one key twice": inContainer({ env: env("X", "B", "X") }),
  "strategic: delete and add again": inContainer({ env: [deletion("B"), ...env("B")] }),
  "strategic: replace a list": inContainer({ env: [{ $patch: "replace" }, ...env("X", "Y", "X")] }),
  "strategic: order alone": ordered("DB"),
  "strategic: order with a new item": ordered("BX", env("X")),
  "strategic: a new item in a deleted one's memory": ordered("XY", [...env("X", "Y"), deletion("A")]),
  "strategic: an empty order": ordered("", env("X", "Y")),
  "strategic: an order that disagrees": ordered("AB", env("B", "A")),
  "strategic: an order of scalars": inContainer({ "$setElementOrder/env": ["A"] }),
  "strategic: an order that is no list": inContainer({ "$setElementOrder/env": "A" }),
  "strategic: an order with no field": inContainer({ $setElementOrder: [] }),
  "strategic: an order of an unknown field": inContainer({ "$setElementOrder/bogus": [] }),
  "strategic: an order of an atomic list": inContainer({ "$setElementOrder/args": ["z", "y"], args: ["z", "y"] }),
  "strategic: no merge key": inContainer({ env: [{ value: "1" }] }),
  "strategic: mixed items": inPod({ volumes: ["v"] }),
  "strategic: merge as a directive": inContainer({ env: [{ $patch: "merge" }] }),
  "strategic: an unknown directive": strategic({ metadata: { labels: { $patch: "drop" } } }),
  "strategic: a list as a directive": strategic({ metadata: { labels: { $patch: ["x", { a: "y" }] } } }),
  "strategic: delete a map": strategic({ metadata: { labels: { $patch: "delete" } } }),
  "strategic: replace a map": strategic({ metadata: { labels: { $patch: "replace", c: "3" } } }),
  "strategic: replace a map that is not there": inPod({ nodeSelector: { $patch: "replace", c: "3" } }),
  "strategic: retain keys": inPod({
    volumes: [{ name: "v", $retainKeys: ["name", "hostPath"], hostPath: { path: "/a" } }],
  }),
  "strategic: retain too few": inPod({ volumes: [{ name: "v", $retainKeys: ["name"], hostPath: { path: "/a" } }] }),
  "strategic: directives in a new item": inPod({ volumes: [{ name: "w", $retainKeys: ["name"], secret: null }] }),
  "strategic: scalars merge": strategic({ metadata: { finalizers: ["example.com/c", "example.com/a"] } }),
  "strategic: delete a scalar": strategic({ metadata: { "$deleteFromPrimitiveList/finalizers": ["example.com/a"] } }),
  "strategic: delete from an atomic list": inContainer({ "$deleteFromPrimitiveList/args": ["x"] }),
  "strategic: a deletion list with no field": strategic({ metadata: { $deleteFromPrimitiveList: [] } }),
  "strategic: another type": strategic({ apiVersion: "v1", kind: "Secret", spec: { replicas: 2 } }),
  "strategic: a wrong type of value": strategic({ spec: { replicas: "2" } }),
  "strategic: an unknown field, strictly": inPod({ bogus: 1 }, { fieldValidation: "Strict" }),
  "strategic: a custom resource": [create(thing({})), patch("strategic", {})],

  "client-side: reorder, add and drop around another's item": [
    kubectl(withEnv("ABC")),
    otherEnv,
    ...reapplied(withEnv("CAD"), withEnv("EF"), withEnv("")),
  ],
  "client-side: repeated keys": reapplied(...["AA", "AAB", "ABA", "BA", "BA", "BAA", "B"].map(withEnv)),
  "client-side: repeated keys in a long list": reapplied(
    ...[`${LETTERS}P`, `${LETTERS}PQ`, `AA${LETTERS.slice(1)}`, LETTERS, LETTERS].map(withEnv),
  ),
  "client-side: one port in two protocols": reapplied(
    service([53, "TCP"], [53, "UDP"]),
    service([53, "UDP"], [53, "TCP"]),
    service([53, "TCP"], [80, "TCP"]),
    service([53, "TCP"], [53, "UDP"], [80, "TCP"]),
  ),
  "client-side: scalars": reapplied(...["ba", "ab", "cab", "bc", ""].map(withFinalizers)),
  "client-side: retained keys": reapplied(
    deployment({ volumes: [{ name: "v", emptyDir: {} }] }),
    deployment({ volumes: [{ name: "v", hostPath: { path: "/a" } }] }, {}, { strategy: { type: "Recreate" } }),
  ),
  "client-side: nulls": reapplied(
    configMap({ a: "1", b: null }, { annotations: { n: null } }),
    configMap({ a: null, c: "3" }),
    configMap(null),
  ),
  "client-side: a custom resource": [
    kubectl(thing({ a: { b: 1, c: null }, list: [{ x: 1, y: null }], gone: 1 })),
    patch("merge", { spec: { a: { theirs: 1 }, other: 1 } }),
    ...reapplied(thing({ a: {}, list: [{ x: 2, y: null }], other: null, empty: {}, hollow: { z: null } }), thing({})),
  ],
  "client-side: no annotation yet": [create(configMap({ a: "1" })), kubectl(configMap({ b: "2" }))],
  "client-side: a damaged annotation": [
    create(configMap({}, { annotations: { [LAST_APPLIED]: "{" } })),
    kubectl(configMap({})),
  ],
  "client-side: an annotation too long": reapplied(configMap({ a: "x".repeat(270_000) })),
  "client-side: a number as an annotation": reapplied(configMap({}, { annotations: { n: 1 } })),
  "client-side: an unknown field": reapplied({ ...configMap({}), bogus: 1 }, configMap({}), {
    ...configMap({}),
    bogus: 1,
  }),
  "client-side: a resourceVersion": reapplied(...["1", "2"].map((a) => configMap({ a }, { resourceVersion: "1" }))),
  "client-side: force": [kubectl(configMap({}), { force: true })],
  "server-side: migration, and back": [
    kubectl(configMap({ a: "1", b: "2" })),
    serverSide(configMap({ a: "2" })),
    serverSide(configMap({ c: "3" })),
    kubectl(configMap({ d: "4" })),
    serverSide(configMap({ e: "5" })),
  ],
  "server-side: migration between other names": [
    kubectl(configMap({ a: "1", b: "2" }), { manager: "old" }),
    serverSide(configMap({ a: "2" }), { manager: "new" }),
    serverSide(configMap({ a: "2" }), { manager: "new", force: true }),
  ],
  "server-side: null annotations in the annotation": [
    kubectl(configMap({})),
    serverSide(configMap({}, { annotations: null })),
    serverSide(configMap({}, { annotations: { n: null } })),
  ],
  "server-side: an annotation of another kind excuses no conflict": [
    create(configMap({ a: "1" }, { annotations: { [LAST_APPLIED]: '{"apiVersion":"v1","data":{"a":"1"}}' } })),
    serverSide(configMap({ a: "2" })),
  ],
  "server-side: control characters": [serverSide(configMap({ a: "x\u0085y" })), serverSide(configMap({ a: "\u007f" }))],
  "replace: the annotation is kept current": [
    replace(configMap({})),
    kubectl(configMap({ a: "1" })),
    replace(configMap({ b: "2" }, { annotations: { [LAST_APPLIED]: "{}" } })),
    replace(configMap({ c: "3" })),
    replace(configMap({ d: "4" }, { resourceVersion: "1" })),
  ],
};
