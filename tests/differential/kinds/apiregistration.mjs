// The Service that these name does not exist, so the server has no address to call.
import { any, one, opt } from "../generate/template.mjs";

const group = (name) => `${name}.example.com`;

export default [
  {
    kind: "APIService",
    clusterScoped: true,
    nameOf: (name) => `v1.${group(name)}`,
    body: ({ name }) => ({
      spec: {
        group: group(name),
        version: "v1",
        groupPriorityMinimum: one(100, 1000),
        versionPriority: one(10, 100),
        service: { namespace: "absent", name: "absent", port: opt(one(443, 8443)) },
        "...": one(any({ insecureSkipTLSVerify: one(true, false) }), { caBundle: one("YQ==", "Yg==") }),
      },
    }),
    // A controller inside the server reports that the Service is missing.
    isSettled: (live) => live === null || Boolean(live.status?.conditions),
  },
];
