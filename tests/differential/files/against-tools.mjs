// Holds `cases.mjs` to the real kubectl and Helm, and the engine to what Helm prints for each of those files.
// Usage: tools/cluster.sh node tests/differential/files/against-tools.mjs
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { rehearse } from "fieldlens";
import { scratch } from "../../package/support.mjs";
import { run } from "../releases/command.mjs";
import { helm } from "../releases/players/helm/command.mjs";
import { CLIENTS, expected, FILES, LISTED, valuesOf } from "./cases.mjs";

const TEMPLATE = "templates/all.yaml";
let count = 0;

/** `objects` are in the order in which they were written. */
async function deploy(client, text) {
  const chart = scratch({ "Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}", [TEMPLATE]: text });
  const namespace = `--namespace=files-${count++}`;
  const withHelm = (...words) => helm(client, [...words, "web", chart, namespace], scratch());
  const printouts = [];
  for (const words of client === "kubectl" ? [] : [["template"], ["install", "--dry-run", "--debug"]]) {
    const { stdout, stderr } = await withHelm(...words);
    printouts.push(stderr + stdout);
  }
  const { ok, stderr } = await (client === "kubectl"
    ? run("kubectl", ["apply", namespace, "--filename", join(chart, TEMPLATE)])
    : withHelm("install"));
  const { items } = JSON.parse((await run("kubectl", ["get", "cm,sa", namespace, "--output=json"])).stdout);
  const objects = items.toSorted((a, b) => a.metadata.resourceVersion - b.metadata.resourceVersion);
  return { ok, stderr, objects, printouts };
}

for (const client of CLIENTS) {
  for (const [name, file] of Object.entries(FILES)) {
    test(`${client}: ${name}`, async () => {
      const { ok, stderr, objects, printouts } = await deploy(client, file.text);
      const values = file.asTemplate?.[client] ?? expected(file, client);
      if (!values) return assert.ok(!ok || objects.length < file.text.match(/ConfigMap/g).length);
      assert.ok(ok, stderr);
      assert.deepEqual(valuesOf(objects), values);
      // `helm template` takes the white space off the end of all that it prints.
      for (const manifests of printouts.slice(file.asTemplate?.[client] ? 1 : 0)) {
        const rehearsed = rehearse({ tool: client, release: "web", manifests }).objects.map(({ object }) => object);
        assert.deepEqual(valuesOf(rehearsed), values, manifests);
      }
    });
  }
}

// Helm writes neighbours of one kind at once, so those may come in either order.
for (const client of ["helm3", "helm4"]) {
  test(`${client}: the items of a List`, async () => {
    const names = (await deploy(client, LISTED.text)).objects.map(({ metadata }) => metadata.name);
    assert.deepEqual([names[0], ...names.slice(1, -1).sort(), names.at(-1)], LISTED.order);
  });
}
