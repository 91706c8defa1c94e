// The server runs without its webhook plugins, so none of these is ever called.
import { any, one, opt, some } from "../generate/template.mjs";
import { selector, word } from "./common.mjs";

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
  rules: opt(
    [
      {
        apiGroups: ["absent.example.com"],
        apiVersions: ["v1"],
        resources: some("as", "bs"),
        operations: some("CREATE", "UPDATE"),
        scope: opt(one("*", "Namespaced")),
      },
    ],
    0.8,
  ),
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

export default [
  { kind: "ValidatingWebhookConfiguration", clusterScoped: true, body: body() },
  {
    kind: "MutatingWebhookConfiguration",
    clusterScoped: true,
    body: body({ reinvocationPolicy: one("Never", "IfNeeded") }),
  },
];
