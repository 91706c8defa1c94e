cases:
  - type: v1 Service
    object: {spec: {selector: {a: b}, ports: [{port: 80}]}}
    create:
      - metadata: {name: 1st}
      - spec: {type: NodePort, ports: [{name: a, port: 53, protocol: UDP}, {name: b, port: 53, nodePort: 30053}]}
      - spec: {type: NodePort, ports: [{name: a, port: 53, nodePort: 30053}, {name: b, port: 53}]}
      - {metadata: {labels: {a: "b c"}}, spec: {clusterIP: x}}
      - spec: {clusterIPs: [10.96.9.9]}
      - spec: {clusterIP: None, clusterIPs: [None, 10.96.9.9, 10.96.9.10]}
      - spec: {clusterIP: 10.96.9.9, clusterIPs: [10.96.9.9, 10.96.9.10]}
      - spec: {clusterIP: 10.96.9.9, clusterIPs: [10.96.9.9, "fd00::1"], ipFamilies: [IPv4, IPv6]}
      - spec: {clusterIP: 10.96.9.9, ipFamilies: [IPv6]}
      - spec: {ipFamilies: [IPv4, IPv6]}
      - spec: {ipFamilies: [IPv6]}
      - spec: {ipFamilyPolicy: RequireDualStack}
      - spec: {clusterIP: 192.0.2.1}
      - spec: {clusterIP: None, loadBalancerIP: 010.0.0.1, externalIPs: [192.0.2.1], sessionAffinity: ClientIP}
      - spec: {externalIPs: ["2001:DB8::1"], externalName: a, trafficDistribution: PreferClose}
      - spec: {type: ExternalName, externalName: a.example., externalIPs: [192.0.2.1]}
      - spec: {type: ExternalName, externalName: ., clusterIP: None, ipFamilyPolicy: SingleStack}
      - spec: {type: NodePort, clusterIP: None, healthCheckNodePort: 30100}
      - spec: {type: LoadBalancer, loadBalancerSourceRanges: [" 10.0.0.0/8", 10.0.0.1/8]}
      - spec: {type: NodePort, ports: [{name: a, port: 1, nodePort: 30101}, {name: a, port: 1, nodePort: 30101}]}
      - metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "10.0.0.0/8, x"}}
      - metadata: {annotations: {service.kubernetes.io/topology-aware-hints: auto}}
      - metadata: {annotations: {service.kubernetes.io/topology-aware-hints: auto, service.kubernetes.io/topology-mode: Auto}}
    update:
      - spec: {clusterIP: 10.96.9.9}
      - spec: {clusterIP: None}
      - spec: {ipFamilies: [IPv6]}
      - spec: {ipFamilies: [IPv4, IPv6]}
    status: [{loadBalancer: {ingress: [{ip: 192.0.2.1}]}}]
  - type: v1 Service
    object: {spec: {type: LoadBalancer, externalTrafficPolicy: Local, loadBalancerClass: a.io/b, ports: [{port: 80}]}}
    update: [{spec: {healthCheckNodePort: 30102, loadBalancerClass: null}}, {spec: {type: ClusterIP}}]
    status:
      - loadBalancer: {ingress: [{hostname: 192.0.2.1, ipMode: VIP}, {ip: x, ipMode: Other}]}
      - loadBalancer: {ingress: [{ip: "2001:DB8::1"}]}
  - type: discovery.k8s.io/v1 EndpointSlice
    object: {addressType: IPv4, endpoints: [{addresses: [192.0.2.1]}]}
    create:
      - endpoints: [{addresses: ["2001:db8::1", 127.0.0.1]}, {addresses: []}]
      - {addressType: IPv6, endpoints: [{addresses: [192.0.2.1, "2001:DB8::1"]}]}
      - {addressType: FQDN, endpoints: [{addresses: [a.example.]}]}
      - {addressType: FQDN, endpoints: [{addresses: [a, A.b, ""]}]}
      - endpoints: {$repeat: [1001, {addresses: [192.0.2.1]}]}
      - endpoints: [{addresses: [192.0.2.1], hints: {forZones: {$repeat: [9, {name: a}]}}}]
      - endpoints: [{addresses: [192.0.2.1], hints: {forZones: [{name: a}, {name: a}], forNodes: [{name: A}]}}]
      - ports: [{port: 1}, {port: 2}]
    update: [{addressType: IPv6}, {addressType: null}]
  - type: networking.k8s.io/v1 Ingress
    object: {spec: {defaultBackend: &backend {service: {name: a, port: {number: 80}}}}}
    create:
      - spec: {defaultBackend: null, rules: []}
      - spec: {defaultBackend: null}
      - spec: {defaultBackend: {service: {name: 1st}}}
      - spec: {rules: [{host: 192.0.2.1}, {host: "a.*.b"}], tls: [{hosts: ["*"], secretName: A}]}
      - spec: {rules: [{http: {paths: [{path: "a//b/../%2f/.", pathType: Prefix, backend: *backend}]}}]}
      - metadata: &class {annotations: {kubernetes.io/ingress.class: a}}
      - {metadata: *class, spec: {ingressClassName: b}}
    update: [{metadata: *class, spec: {ingressClassName: b}}]
    status: [{loadBalancer: {ingress: [{ip: 010.0.0.1}]}}]
  - type: networking.k8s.io/v1 IngressClass
    object: {spec: {controller: a.io/b}}
    create:
      - spec: {controller: "A/b c"}
      - spec: {controller: {$repeat: [251, a]}}
      - spec: {parameters: {apiGroup: "", kind: a/b, name: "", scope: Namespace}}
      - spec: {parameters: {kind: a, name: a, namespace: a}}
  - type: networking.k8s.io/v1 NetworkPolicy
    object: {spec: {podSelector: {}}}
    create:
      - spec: {ingress: [{ports: [{port: 2, endPort: 1}, {port: a, endPort: 1}, {endPort: 1}]}]}
      - spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.0.0.0/8, 11.0.0.0/16, "::/64", x]}, podSelector: {}}, {}]}]}
      - spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.1/8, except: [010.1.0.0/16]}}]}]}
      - spec: {policyTypes: [Ingress, Egress, Other]}
