// A live object that was cut down by hand stays usable, and a whole one is held to every rule.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apply } from "fieldlens";

const head = { apiVersion: "apps/v1", kind: "Deployment" };
const deployment = (containers, metadata = { uid: "0f8fad5b" }) => ({
  ...head,
  metadata: { name: "web", resourceVersion: "7", ...metadata },
  spec: {
    selector: { matchLabels: { app: "web" } },
    template: { metadata: { labels: { app: "web" } }, spec: { containers } },
  },
});
const write = (live, spec) =>
  apply({ live, manager: "a", force: true, config: { ...head, metadata: { name: "web" }, spec } });
const adding = (container) => ({ template: { spec: { containers: [container] } } });
const isForgiven = ({ caveats }) => caveats.some(({ code }) => code === "live-abridged");
const causes = ({ status }) => status.details.causes.map(({ field }) => field.split(".").at(-1));

test("what the live object lacks is forgiven, with a caveat", () => {
  const outcome = write(deployment([{ name: "web" }]), { replicas: 2 });
  assert.ok(outcome.ok && isForgiven(outcome));
});

test("a whole live object gets no caveat", () => {
  const outcome = write(deployment([{ name: "web", image: "web:1" }]), { replicas: 2 });
  assert.ok(outcome.ok && !isForgiven(outcome));
});

test("a fault of the write's own is refused, though the live object has its like", () => {
  const outcome = write(deployment([{ name: "web" }]), adding({ name: "proxy" }));
  assert.deepEqual(causes(outcome), ["image"]);
});

test("a bad value is forgiven only in an object that shows signs of editing", () => {
  const containers = [{ name: "web", image: "web:1", ports: [{ containerPort: 80800 }] }];
  assert.deepEqual(causes(write(deployment(containers), { replicas: 2 })), ["containerPort"]);
  assert.ok(isForgiven(write(deployment(containers, {}), { replicas: 2 })));
});

test("an abridged StatefulSet's pods are still checked", () => {
  const live = { ...deployment([{ name: "web" }]), kind: "StatefulSet" };
  const spec = adding({ name: "web", imagePullPolicy: "always" });
  const config = { ...head, kind: "StatefulSet", metadata: { name: "web" }, spec };
  assert.deepEqual(causes(apply({ live, manager: "a", force: true, config })), ["imagePullPolicy"]);
});
