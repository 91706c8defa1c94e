import { any, fixed, flag, one, opt, some } from "../generate/template.mjs";
import { protocol, word } from "./common.mjs";

const endpoint = (address) => ({
  addresses: [address],
  conditions: opt(any({ ready: flag, serving: flag, terminating: flag })),
  ...any(
    {
      hostname: word,
      nodeName: word,
      zone: word,
      targetRef: { kind: "Pod", name: word },
      hints: { forZones: [{ name: word }] },
      deprecatedTopology: opt({ a: "b" }),
    },
    0.2,
  ),
});

export default [
  {
    kind: "EndpointSlice",
    body: {
      addressType: fixed(one("IPv4", "IPv4", "FQDN")),
      endpoints: opt(some(endpoint("192.0.2.1"), endpoint("192.0.2.2"), endpoint("192.0.2.3")), 0.9),
      ports: opt(
        some({ name: "web", port: one(80, 8080), protocol, appProtocol: opt("http") }, { port: opt(53), protocol }),
        0.8,
      ),
    },
  },
];
