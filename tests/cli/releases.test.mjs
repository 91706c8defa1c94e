// --kubernetes, the server's flags and --upgrade-to.

import assert from "node:assert/strict";
import { test } from "node:test";
import { autoscaler, configMap, crd, GANG_POD } from "../package/support.mjs";
import { cli, report, stored } from "./harness.mjs";

const files = {
  chart: [autoscaler(), configMap({})],
  live: [stored(configMap({}))],
  crd: [crd("Box", {})],
  story: [{ version: 1, kubernetes: "1.35", steps: [{ op: "create", object: autoscaler() }] }],
};
const tolerance = (words) => report(words, files).objects[0].object.spec.behavior.scaleUp.tolerance;

test("each command says which release answers, and takes another", () => {
  for (const [words, byDefault] of [
    ["apply chart", "1.34"],
    ["blame live", "1.34"],
    ["lint crd", "1.34"],
    ["replay story", "1.35"],
    ["rehearse --tool kubectl chart", "1.37"],
  ]) {
    const answering = (json) => (json.scenarios?.[0] ?? json).kubernetes;
    assert.equal(answering(report(words, files)), byDefault, words);
    assert.equal(answering(report(`${words} --kubernetes v1.36.4-gke.100`, files)), "1.36", words);
    assert.match(cli(`${words} --kubernetes 1.99`, files).output, /other-release.*answer of 1\.37/, words);
    const { status, stderr } = cli(`${words} --feature-gates NoSuchGate=true`, files);
    assert.deepEqual([status, /no feature gate/.test(stderr)], [2, true], words);
    if (!words.startsWith("blame")) assert.ok(cli(words, files).stdout.includes(`Kubernetes ${byDefault}`), words);
  }
});

test("gates may be given in several flags", () => {
  assert.equal(tolerance("apply chart"), undefined);
  const gates = "--feature-gates HPAConfigurableTolerance=true --feature-gates=ImageVolume=true";
  assert.equal(tolerance(`apply chart ${gates}`), "10m");
});

test("the flags that a fix names carry it out", () => {
  for (const words of ["apply chart", "rehearse --tool kubectl --kubernetes 1.34 chart"]) {
    const flags = [...cli(words, files).stdout.matchAll(/fix: .* \((--(?:kubernetes|feature-gates)=\S+)\)$/gm)];
    assert.deepEqual([...new Set(flags.map(([, flag]) => tolerance(`${words} ${flag}`)))], ["10m"], words);
  }
});

test("--upgrade-to shows each difference under its object, and fails if the deploy would", () => {
  const words = "rehearse --tool kubectl chart --kubernetes 1.34 --upgrade-to 1.35";
  const { stdout, status } = cli(words, files);
  assert.equal(status, 0);
  assert.equal(
    stdout.slice(stdout.indexOf("On Kubernetes 1.35")),
    `On Kubernetes 1.35 the deploy goes through, and differs from 1.34 in 1 object.

HorizontalPodAutoscaler default/demo:
  field .spec.behavior.scaleUp.tolerance
    1.34: not set
    1.35: "10m"
`,
  );
  assert.equal(report(words, files).upgrade.differences[0].after, "10m");

  const broken = cli("rehearse --tool kubectl chart --kubernetes 1.35 --upgrade-to 1.36", { chart: [GANG_POD] });
  assert.equal(broken.status, 1);
  assert.match(broken.stdout, /^The deploy goes through.*1\.36 the deploy fails.*1\.35: accepted\n +1\.36: refused: /s);
});

test("a difference shows no copy of a Secret's value", () => {
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, stringData: { host: "hunter2-host" } };
  const spec = { hostnameOverride: "hunter2-host", containers: [{ name: "app", image: "app" }] };
  const chart = [secret, { apiVersion: "v1", kind: "Pod", metadata: { name: "app" }, spec }];
  const words = "rehearse --tool kubectl chart --kubernetes 1.34 --upgrade-to 1.35";
  assert.match(cli(words, { chart }).stdout, /field \.spec\.hostnameOverride\n.*\n +1\.35: "\*\*\*"/);
  assert.doesNotMatch(cli(`${words} -o json`, { chart }).output, /hunter2/);
  assert.match(cli(`${words} --show-secrets`, { chart }).stdout, /1\.35: "hunter2-host"/);
});
