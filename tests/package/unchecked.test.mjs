// Writes that the server may refuse on grounds that the engine does not check. Each is accepted with a caveat, and its
// ordinary neighbour without one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { rootCertificates } from "node:tls";
import { apply, create, patch } from "fieldlens";
import { configMap, crd, custom } from "./support.mjs";

function unchecked({ ok, caveats, status }) {
  assert.ok(ok, status?.message);
  return caveats.flatMap(({ code, message }) => (code === "not-checked" ? [message] : [])).join("\n");
}

test("a key that is too long for the server's YAML reader", () => {
  const schema = crd("Box", { sizes: { type: "object", additionalProperties: { type: "integer" } } });
  const send = (length) =>
    apply({ manager: "me", schema, config: custom("Box", { sizes: { ["k".repeat(length)]: 1 } }) });
  assert.match(unchecked(send(1023)), /spec\.sizes.*so long a key/);
  assert.equal(unchecked(send(1022)), "");
});

test("an apply to a custom resource's scale", () => {
  const schema = crd("Box", { replicas: { type: "integer" } });
  schema.spec.versions[0].subresources = {
    scale: { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" },
  };
  const live = apply({ manager: "me", schema, config: custom("Box", { replicas: 1 }) }).object;
  const request = { manager: "me", schema, live, subresource: "scale" };
  const config = { apiVersion: "autoscaling/v1", kind: "Scale", metadata: { name: "demo" }, spec: { replicas: 2 } };
  assert.match(unchecked(apply({ ...request, config, force: true })), /answers 500/);
  assert.equal(unchecked(patch({ ...request, type: "merge", patch: { spec: { replicas: 2 } } })), "");
});

test("the certificates in an established CRD's new caBundle", () => {
  const object = crd("Box", {});
  const webhook = { conversionReviewVersions: ["v1"], clientConfig: { url: "https://example.com" } };
  object.spec.conversion = { strategy: "Webhook", webhook };
  const live = create({ object }).object;
  live.status.acceptedNames = live.spec.names;
  live.status.conditions = [{ type: "Established", status: "True" }];
  const send = (clientConfig) =>
    patch({ live, type: "merge", patch: { spec: { conversion: { webhook: { clientConfig } } } } });
  assert.match(unchecked(send({ caBundle: btoa(rootCertificates[0]) })), /each certificate/);
  assert.equal(unchecked(send({ url: "https://example.com/convert" })), "");
});

test("a pattern that may pass Go's limits", () => {
  const send = (pattern) => create({ object: crd("Box", { name: { type: "string", pattern } }) });
  assert.match(unchecked(send(`(${"ab".repeat(2000)}){1000}`)), /so large a pattern/);
  assert.match(unchecked(send(`${"(a|b".repeat(400)}${")*".repeat(400)}`)), /so large a pattern/);
  assert.equal(unchecked(send("^([a-z0-9]{1,63}[.]){1,10}$")), "");
});

test("a size counts markup as Go's JSON spells it, except in a built-in kind's storage", () => {
  const warns = (config, schema) =>
    apply({ manager: "me", config, schema }).caveats.some((it) => it.code === "too-large");
  const schema = crd("Page", { text: { type: "string" } });
  // The server refuses the first two, and stores the others.
  assert.ok(warns(custom("Page", { text: "<&>".repeat(130_000) }), schema));
  assert.ok(warns(configMap({ text: "<&>".repeat(200_000) })));
  assert.ok(!warns(configMap({ text: "<&>".repeat(130_000) })));
  assert.ok(!warns(custom("Page", { text: "abc".repeat(130_000) }), schema));
});

test("an object that the server stored with no field in it lacks no managedFields", () => {
  const lacks = (kind, rest) => {
    const config = { apiVersion: "v1", kind, metadata: { name: "demo" }, ...rest };
    const live = apply({ manager: "me", config }).object;
    delete live.metadata.managedFields;
    return apply({ manager: "me", config, live }).caveats.some((it) => it.code === "managed-fields-missing");
  };
  for (const kind of ["ServiceAccount", "Namespace"]) {
    assert.ok(!lacks(kind));
    assert.ok(lacks(kind, { metadata: { name: "demo", labels: { team: "a" } } }));
  }
  assert.ok(lacks("ConfigMap", { data: { a: "b" } }));
});
