import { any, fixed, one, opt, rare, some } from "../generate/template.mjs";
import { protocol, selector, word } from "./common.mjs";

const service = { service: { name: word, port: one({ number: 80 }, { name: "http" }) } };
const backend = one(service, service, { resource: { apiGroup: "example.com", kind: "Bucket", name: word } });
const path = (path) => ({ path, pathType: one("Prefix", "Exact", "ImplementationSpecific"), backend });
const rule = (host) => ({ host, http: opt({ paths: some(path("/"), path("/api")) }, 0.9) });

const peers = some(
  { podSelector: selector },
  { namespaceSelector: selector },
  { ipBlock: { cidr: "192.0.2.0/24", except: opt(["192.0.2.0/28"]) } },
);
const ports = some({ port: one(80, "http"), protocol }, { port: 8000, endPort: 9000, protocol }, { protocol });

export default [
  {
    kind: "Ingress",
    plural: "ingresses",
    body: {
      spec: {
        rules: some(rule("a.example.com"), rule(opt("*.example.com"))),
        ...any({
          ingressClassName: word,
          defaultBackend: backend,
          tls: [any({ hosts: ["a.example.com"], secretName: word }, 0.8)],
        }),
      },
    },
    status: { loadBalancer: { ingress: opt(some({ ip: "192.0.2.1" }, { hostname: "lb.example.com" }), 0.8) } },
  },
  {
    kind: "IngressClass",
    plural: "ingressclasses",
    clusterScoped: true,
    body: {
      spec: {
        controller: fixed(one("example.com/a", "example.com/b")),
        parameters: opt(
          {
            kind: "Settings",
            name: word,
            apiGroup: opt("example.com"),
            "...": opt(one({ scope: "Cluster" }, { scope: "Namespace", namespace: "default" })),
          },
          0.7,
        ),
      },
    },
  },
  {
    kind: "NetworkPolicy",
    plural: "networkpolicies",
    body: {
      spec: {
        podSelector: opt(selector, 0.8),
        ...any(
          {
            ingress: [opt(any({ from: peers, ports: opt(ports, 0.9) }, 0.7), 0.85)],
            egress: [any({ to: peers, ports }, 0.7), rare({})],
            policyTypes: some("Ingress", "Egress"),
          },
          0.55,
        ),
      },
    },
  },
];
