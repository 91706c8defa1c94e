import { fixed, one, opt, rare, some } from "../generate/template.mjs";
import { word } from "./common.mjs";

const apiGroup = opt("rbac.authorization.k8s.io");
const verbs = some("get", "list", "watch");
const rules = [
  { apiGroups: [""], resources: some("pods", "services"), verbs, resourceNames: rare(one([], ["a"])) },
  { apiGroups: ["apps"], resources: ["deployments"], verbs },
];
const subjects = opt(
  some(
    { kind: "User", name: word, apiGroup },
    { kind: "Group", name: word, apiGroup },
    { kind: "ServiceAccount", name: word, namespace: "default", apiGroup: rare("") },
  ),
  0.85,
);
const binding = (kind) => ({ roleRef: fixed({ kind, name: word, apiGroup }), subjects });

export default [
  { kind: "Role", body: { rules: opt(some(...rules), 0.85) } },
  {
    kind: "ClusterRole",
    clusterScoped: true,
    body: {
      rules: opt(some(...rules, { nonResourceURLs: ["/healthz"], verbs: ["get"] }), 0.75),
      aggregationRule: opt(
        { clusterRoleSelectors: some({ matchLabels: { a: word } }, { matchLabels: { b: word } }) },
        0.3,
      ),
    },
  },
  { kind: "RoleBinding", body: binding(one("Role", "ClusterRole")) },
  { kind: "ClusterRoleBinding", clusterScoped: true, body: binding("ClusterRole") },
];
