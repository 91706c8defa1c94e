import { any, one, opt, some } from "../generate/template.mjs";
import { conditions, word } from "./common.mjs";

const subjects = some(
  { kind: "User", user: { name: word } },
  { kind: "Group", group: { name: word } },
  { kind: "ServiceAccount", serviceAccount: { namespace: "default", name: word } },
);
const resourceRules = [
  {
    verbs: some("get", "list"),
    apiGroups: ["apps"],
    resources: ["*"],
    namespaces: ["*"],
    clusterScope: opt(one(true, false)),
  },
];
const nonResourceRules = [{ verbs: ["get"], nonResourceURLs: some("/healthz", "/livez") }];

export default [
  {
    kind: "FlowSchema",
    clusterScoped: true,
    body: {
      spec: {
        priorityLevelConfiguration: { name: word },
        matchingPrecedence: opt(one(0, 500, 1000)),
        distinguisherMethod: opt({ type: one("ByUser", "ByNamespace") }),
        rules: opt(some({ subjects, resourceRules }, { subjects, nonResourceRules }), 0.8),
      },
    },
    status: { conditions: conditions("Dangling", "Custom") },
  },
  {
    kind: "PriorityLevelConfiguration",
    clusterScoped: true,
    body: {
      spec: {
        type: "Limited",
        limited: {
          limitResponse: one(
            { type: "Reject" },
            { type: "Queue", queuing: any({ queues: one(0, 16, 128), handSize: one(0, 4), queueLengthLimit: 10 }) },
          ),
          ...any({ nominalConcurrencyShares: one(0, 10), lendablePercent: one(0, 50), borrowingLimitPercent: 20 }),
        },
      },
    },
    status: { conditions: conditions("ConcurrencyShared", "Custom") },
  },
];
