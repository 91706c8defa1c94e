import { any, one, rare } from "../generate/template.mjs";
import { count, word } from "./common.mjs";

const microTime = one("2024-01-02T03:04:05.000000Z", "2024-01-02T03:04:05.123456Z", "2024-01-02T05:04:05.500000+02:00");

export default [
  {
    kind: "Lease",
    body: {
      spec: any(
        {
          holderIdentity: one(word, ""),
          leaseDurationSeconds: one(15, 40),
          acquireTime: microTime,
          renewTime: microTime,
          leaseTransitions: count,
          strategy: rare("OldestEmulationVersion"),
        },
        0.6,
      ),
    },
  },
];
