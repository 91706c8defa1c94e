import { any, fixed, flag, one, opt, rare, since, some } from "../generate/template.mjs";
import { conditions, count, labels, time } from "./common.mjs";
import { podTemplate } from "./pod.mjs";

const podFailurePolicy = {
  rules: some(
    { action: "Ignore", onPodConditions: [{ type: "DisruptionTarget", status: opt("True") }] },
    { action: "FailJob", onExitCodes: { operator: "In", values: [1, 42] } },
  ),
};

const mode = one(
  { completions: opt(one(1, 3)), completionMode: rare("NonIndexed") },
  {},
  {
    completionMode: "Indexed",
    completions: one(3, 4),
    backoffLimitPerIndex: opt(one(0, 1)),
    successPolicy: rare({ rules: [{ succeededCount: 1 }] }),
  },
);

const failure = one(
  { template: podTemplate("Never"), podFailurePolicy: opt(podFailurePolicy), podReplacementPolicy: rare("Failed") },
  { template: podTemplate("OnFailure"), podReplacementPolicy: rare("TerminatingOrFailed") },
);

const limits = any(
  {
    parallelism: count,
    backoffLimit: count,
    activeDeadlineSeconds: one(60, 600),
    ttlSecondsAfterFinished: count,
    suspend: flag,
    scheduling: since(37, opt({ schedulingPolicy: { basic: {} } }, 0.3)),
  },
  0.3,
);

export default [
  {
    kind: "Job",
    weight: 3,
    body: {
      spec: {
        "...": fixed({
          "...mode": mode,
          "...failure": failure,
          "...selector": opt(
            one({ manualSelector: true, selector: { matchLabels: { app: "web" } } }, { manualSelector: false }),
            0.3,
          ),
          managedBy: rare("example.com/queue"),
        }),
        ...limits,
      },
    },
    status: {
      startTime: fixed(time),
      ...any({
        active: one(2, 3),
        ready: one(0, 1),
        terminating: count,
        conditions: conditions("Suspended", "Custom"),
      }),
    },
  },
  {
    kind: "CronJob",
    weight: 2,
    body: {
      spec: {
        schedule: one("0 * * * *", "@daily"),
        jobTemplate: { metadata: opt({ labels }, 0.3), spec: { "...mode": mode, "...failure": failure, ...limits } },
        ...any(
          {
            concurrencyPolicy: one("Forbid", "Allow", ""),
            suspend: flag,
            timeZone: "Etc/UTC",
            startingDeadlineSeconds: count,
            successfulJobsHistoryLimit: count,
            failedJobsHistoryLimit: count,
          },
          0.3,
        ),
      },
    },
    status: any({ lastScheduleTime: time, active: some({ kind: "Job", name: "a" }, { kind: "Job", name: "b" }) }, 0.7),
  },
];
