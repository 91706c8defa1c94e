// Deploys with Argo CD's own sync engine. Some releases change how they sync on the way.

import { run } from "../command.mjs";
import { chartAt, tidy } from "../generate/objects.mjs";
import { drive } from "./gitops/driver.mjs";
import { annotate, extended, mark, textOf } from "./gitops/manifests.mjs";

const key = (name) => `argocd.argoproj.io/${name}`;

const APPLICATION_OPTIONS = {
  "ServerSideApply=true": 0.5,
  "Replace=true": 0.08,
  "RespectIgnoreDifferences=true": 0.45,
  "ClientSideApplyMigration=false": 0.15,
  "PruneLast=true": 0.15,
  "Prune=false": 0.05,
  "Validate=false": 0.1,
  "FailOnSharedResource=true": 0.15,
  "SkipDryRunOnMissingResource=true": 0.1,
};

const OBJECT_OPTIONS = {
  "ServerSideApply=true": 4,
  "ServerSideApply=false": 3,
  "Replace=true": 3,
  "Force=true, Replace=true": 3,
  "Force=true": 3,
  "Prune=false": 3,
  "Prune=confirm": 1,
  "PruneLast=true": 2,
};

const CONTAINERS = ".spec.template.spec.containers";

const IGNORED = [
  { group: "apps", kind: "Deployment", jsonPointers: ["/spec/replicas"] },
  { group: "apps", kind: "*", name: "web", jsonPointers: ["/spec/template/spec/containers/0/resources"] },
  { group: "*", kind: "*", managedFieldsManagers: ["kube-controller-manager", "tuner", "operator"] },
  { group: "apps", kind: "Deployment", jqPathExpressions: [`${CONTAINERS}[] | select(.name == "app") | .image`] },
  { group: "apps", kind: "*Set", jqPathExpressions: [`${CONTAINERS}[].env[]? | select(.name == "MODE")`] },
  { kind: "ConfigMap", jsonPointers: ["/data/mode"], jqPathExpressions: ['.metadata.labels["chart"]'] },
  { kind: "Secret", name: "token", jsonPointers: ["/data"] },
  { group: "shop.example.com", kind: "Route", jqPathExpressions: [".spec.host", ".spec.backends[0].weight"] },
];

const HOOKS = [
  ...["PreSync", "Sync", "PostSync", "SyncFail", "PreSync,PostSync", "Skip", "PostDelete"].map((phases) => ({
    [key("hook")]: phases,
  })),
  { "helm.sh/hook": "pre-install,pre-upgrade", "helm.sh/hook-weight": "-1" },
  { "helm.sh/hook": "post-upgrade", "helm.sh/hook-delete-policy": "hook-succeeded" },
  { "helm.sh/hook": "test" },
];

const HOOK_POLICIES = [undefined, undefined, "HookSucceeded", "HookFailed", "BeforeHookCreation,HookSucceeded"];

function hook(random, name) {
  const annotations = {
    ...random.at("phases").pick(HOOKS),
    [key("hook-delete-policy")]: random.at("policy").pick(HOOK_POLICIES),
  };
  const labels = { run: random.at("label").weighted({ a: 10, b: 10, "not valid": 1 }) };
  return { apiVersion: "v1", kind: "ConfigMap", metadata: { name, labels, annotations }, data: { run: "1" } };
}

function applicationOf(random, name, namespace) {
  const syncOptions = Object.entries(APPLICATION_OPTIONS).map(
    ([option, probability]) => random.at(option).chance(probability) && option,
  );
  const migrated = random.at("migrated").pick(["kubectl-edit", "tuner", undefined, undefined, undefined, undefined]);
  return tidy({
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Application",
    metadata: { name, namespace: "argocd", annotations: { [key("client-side-apply-migration-manager")]: migrated } },
    spec: {
      destination: { namespace },
      syncPolicy: { syncOptions, automated: { prune: random.at("prune").chance(0.75) } },
      ignoreDifferences: IGNORED.filter((_, n) => random.at(`ignored ${n}`).chance(0.4)),
    },
  });
}

function prepare(object, random) {
  if (random.at("has options").chance(0.15)) {
    annotate(object, { [key("sync-options")]: random.at("options").weighted(OBJECT_OPTIONS) });
  }
  if (random.at("number").with({ drift: 1 }).chance(0.002)) annotate(object, { revision: 7 });
  if (random.at("has wave").chance(0.12)) annotate(object, { [key("sync-wave")]: random.at("wave").pick(["-1", "1"]) });
}

/** Flags of the rehearsal win over the Application, so the engine gets an Application that agrees with them. */
function overruled(application, { serverSide, prune }) {
  const changed = structuredClone(application);
  const policy = changed.spec.syncPolicy;
  policy.automated.prune = prune ?? policy.automated.prune;
  if (serverSide === false)
    policy.syncOptions = policy.syncOptions.filter((option) => option !== "ServerSideApply=true");
  if (serverSide) policy.syncOptions.push("ServerSideApply=true");
  return changed;
}

export async function start({ random: source, folder, name, namespace, group }) {
  // kubectl's code looks again for a kind that it lacks only if it has read discovery from disk, as a running Argo CD has.
  await run("kubectl", ["api-resources"], { env: { KUBECACHEDIR: folder } });
  const firstWithDefinition = source.pick([0, 2, Infinity, Infinity, Infinity]);
  const hooks = source.chance(0.4) ? ["migrate", "check"] : [];
  return {
    marks: [
      ...["Prune=false", "Replace=true", "Force=true", null].map((options) => mark(key("sync-options"), options)),
      mark(key("tracking-id"), `another:/ConfigMap:${namespace}/settings`),
      mark(key("tracking-id"), `${name}:/ConfigMap:${namespace}/original`),
      mark(key("tracking-id"), null),
    ],
    async deploy({ objects: plain, turn, random, live }) {
      const variant = chartAt(source.at("revision"), turn);
      const objects = extended(plain, variant, { group, hasDefinition: turn >= firstWithDefinition });
      for (const hookName of hooks) {
        if (variant.at(`has ${hookName}`).chance(0.8)) objects.push(hook(variant.at(hookName), hookName));
      }
      // The server removes the objects of a deleted CRD in its own time, so no option may delete one.
      for (const object of objects.filter(({ kind }) => kind !== "CustomResourceDefinition")) {
        prepare(object, variant.at(`${object.kind} ${object.metadata.name}`));
      }
      const manifests = tidy(objects);
      const application = applicationOf(variant.at("application"), name, namespace);
      const flags = random.chance(0.15) ? { [random.pick(["serverSide", "prune"])]: random.chance(0.5) } : {};
      const deploy = { application: overruled(application, flags), manifests, watched: live };
      const { ok, stderr } = await drive("argocd", deploy, folder);
      const release = random.chance(0.5) ? name : undefined;
      const inputs = { manifests: textOf(manifests), live: [...live, application] };
      return { request: { tool: "argocd", release, namespace: null, ...inputs, ...flags }, ok, stderr };
    },
  };
}
