import { any, fixed, flag, one, opt, rare, some } from "../generate/template.mjs";
import { protocol, standardConditions, word } from "./common.mjs";

const ports = (nodePort) =>
  some(
    {
      name: "http",
      port: one(80, 80, 80, 8080),
      targetPort: opt(one(8080, "http", 0, "")),
      protocol: rare("TCP"),
      nodePort,
    },
    { name: "https", port: 443, targetPort: opt(8443), appProtocol: rare("https") },
    { name: "dns", port: 53, protocol },
    opt({ name: "dns-udp", port: 53, protocol: "UDP" }, 0.3),
  );

const families = any(
  {
    ipFamilyPolicy: one("SingleStack", "PreferDualStack"),
    ipFamilies: ["IPv4"],
    internalTrafficPolicy: one("Local", "Cluster"),
  },
  0.18,
);
const externalTrafficPolicy = opt(one("Local", "Cluster"), 0.4);

/** Requested addresses and ports come from the bands that the server allocates last, and differ within a batch. */
function body({ index }) {
  const address = `10.96.0.${10 + (index % 200)}`;
  const addressed = {
    ...families,
    "...": fixed(
      opt(one({ clusterIP: address }, { clusterIPs: [address], clusterIP: address }, { clusterIP: "" }), 0.25),
    ),
  };
  const nodePorts = ports(opt(one(30000 + (index % 80), 0), 0.3));
  return {
    spec: {
      "...": one(
        { ...addressed, ports: ports() },
        { ...addressed, type: "ClusterIP", ports: ports(), externalIPs: rare(["192.0.2.1"]) },
        { ...families, clusterIP: "None", ports: opt(ports(), 0.8) },
        { ...addressed, type: "NodePort", ports: nodePorts, externalTrafficPolicy },
        {
          ...addressed,
          type: "LoadBalancer",
          ports: nodePorts,
          externalTrafficPolicy,
          ...any(
            {
              allocateLoadBalancerNodePorts: flag,
              loadBalancerSourceRanges: some("192.0.2.0/24", "127.0.0.0/8"),
              loadBalancerClass: opt("example.com/lb"),
            },
            0.25,
          ),
        },
        one({ type: "ExternalName", externalName: "localhost", ports: opt(ports()) }, { ...addressed, ports: ports() }),
      ),
      "...affinity": opt(
        one(
          { sessionAffinity: "None" },
          { sessionAffinity: "ClientIP", sessionAffinityConfig: opt({ clientIP: opt({ timeoutSeconds: opt(600) }) }) },
        ),
        0.35,
      ),
      selector: opt({ app: word, tier: opt(word) }, 0.85),
      ...any({ publishNotReadyAddresses: flag, trafficDistribution: "PreferClose" }, 0.12),
    },
  };
}

const ingress = some(
  { ip: "192.0.2.7", ipMode: rare("Proxy") },
  { hostname: "lb.example.com", ports: rare([{ port: 80, protocol: "TCP" }]) },
);

export default [
  {
    kind: "Service",
    weight: 6,
    body,
    status: any({ loadBalancer: { ingress: opt(ingress, 0.7) }, conditions: standardConditions }, 0.65),
  },
];
