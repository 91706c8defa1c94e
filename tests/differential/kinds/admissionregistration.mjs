// The server runs without its webhook and policy plugins, so none of these is ever called.
import { any, one, opt, some } from "../generate/template.mjs";
import { selector, word } from "./common.mjs";

const rules = [
  {
    apiGroups: ["absent.example.com"],
    apiVersions: ["v1"],
    resources: some("as", "bs"),
    operations: some("CREATE", "UPDATE"),
    scope: opt(one("*", "Namespaced")),
  },
];

const webhook = (name, extra) => ({
  name,
  admissionReviewVersions: one(["v1"], ["v1", "v1beta1"]),
  sideEffects: one("None", "NoneOnDryRun"),
  clientConfig: {
    "...": one(
      { url: "https://127.0.0.1:1/hook" },
      { service: { namespace: "absent", name: word, ...any({ path: "/hook", port: one(443, 8443) }) } },
    ),
    caBundle: opt(one("YQ==", "Yg==", ""), 0.4),
  },
  rules: opt(rules, 0.8),
  ...any(
    {
      failurePolicy: one("Ignore", "Fail"),
      matchPolicy: one("Exact", "Equivalent"),
      timeoutSeconds: one(5, 10),
      namespaceSelector: selector,
      objectSelector: selector,
      matchConditions: some({ name: "a", expression: one("true", "false") }, { name: "b", expression: "true" }),
      ...extra,
    },
    0.28,
  ),
});

const body = (extra) => ({
  webhooks: opt(some(webhook("a.example.com", extra), webhook("b.example.com", extra)), 0.95),
});

const match = {
  resourceRules: rules,
  ...any({
    excludeResourceRules: rules,
    matchPolicy: one("Exact", "Equivalent"),
    namespaceSelector: selector,
    objectSelector: selector,
  }),
};
const expression = one("true", "false");
const policySettings = any({
  failurePolicy: one("Ignore", "Fail"),
  matchConditions: some({ name: "a", expression }, { name: "b", expression }),
  variables: some({ name: "a", expression }, { name: "b", expression }),
});
const bindingSettings = any({
  matchResources: match,
  paramRef: { name: word, parameterNotFoundAction: one("Allow", "Deny") },
});

export default [
  {
    kind: "ValidatingAdmissionPolicy",
    plural: "validatingadmissionpolicies",
    clusterScoped: true,
    body: {
      spec: {
        matchConstraints: match,
        validations: [{ expression, message: opt(word) }],
        ...policySettings,
      },
    },
    status: any({ observedGeneration: one(1, 2), typeChecking: {} }),
  },
  {
    kind: "ValidatingAdmissionPolicyBinding",
    clusterScoped: true,
    body: {
      spec: {
        policyName: word,
        validationActions: some("Deny", "Audit"),
        ...bindingSettings,
      },
    },
  },
  {
    kind: "MutatingAdmissionPolicy",
    plural: "mutatingadmissionpolicies",
    clusterScoped: true,
    since: 36,
    body: {
      spec: {
        matchConstraints: match,
        reinvocationPolicy: one("Never", "IfNeeded"),
        mutations: some(
          { patchType: "ApplyConfiguration", applyConfiguration: { expression: "Object{}" } },
          { patchType: "JSONPatch", jsonPatch: { expression: '[JSONPatch{op: "remove", path: "/a"}]' } },
        ),
        ...policySettings,
      },
    },
  },
  {
    kind: "MutatingAdmissionPolicyBinding",
    clusterScoped: true,
    since: 36,
    body: { spec: { policyName: word, ...bindingSettings } },
  },
  { kind: "ValidatingWebhookConfiguration", clusterScoped: true, body: body() },
  {
    kind: "MutatingWebhookConfiguration",
    clusterScoped: true,
    body: body({ reinvocationPolicy: one("Never", "IfNeeded") }),
  },
];
