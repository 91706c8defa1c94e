// What OpenAPI does not say of a field: values that suit its name, values that nearly do, and which fields exclude each other.

const long = (length) => "a".repeat(length);
const words = (text) => text.trim().split(/\s+/);

/** Wrong or borderline for most texts. */
export const ODD_TEXTS = [
  ...["", "", "", " ", " a", "a ", "a b", "a\nb", "é"],
  ...words(`Bad_Name UPPER -a a- a. .a a..b a.b a/b a/b/c /a ../a . .. * a* 1a 123 0 -1 a=b a:b a,b a%b $(A) a_b bogus
    example.com/a Example.com/a kubernetes.io/a k8s.io/a example.com/ system:a true`),
  ...[16, 53, 63, 64, 64, 129, 253, 254, 254, 257, 317, 1025, 4097].map(long),
];

export const ODD_NUMBERS = [
  ...[-1, -1, -1, 0, 0, 0, 1, 2, -2, 10, 30, 31, 100, 101, 255, 256, 511, 512, 599, 600, 1000, 1001, 1801, 3601],
  ...[10001, 65535, 65536, 86401, 100001, 1000000001, 2000000001, 2147483647, -2147483648],
];

export const ODD_WIDE_NUMBERS = [2147483648, 4294967296, 4294967297, -2147483649];

export const QUANTITIES = {
  good: ["1", "100m", "1Gi", "2Mi", 2],
  odd: ["0", "-1", "-1Gi", "1m", "1500m", "0.5", "1n", "100Ei", "3Mi", "1e3", "1000", "1.1Ki", 0, -1, "1GB"],
};

export const INTS_OR_STRINGS = {
  good: [1, 80, "http", "25%"],
  odd: [0, 0, -1, 65536, 101, "", "0", "80", "0%", "100%", "101%", "-1%", "1.5%", "%", "HTTP", "a--b", "-a", long(16)],
};

const ADDRESSES = words(`192.0.2.300 192.0.2.01 192.0.2 0.0.0.0 127.0.0.1 169.254.0.1 224.0.0.1 255.255.255.255 :: ::1
  fe80::1 ff02::1 2001:db8::1 2001:DB8::1 2001:db8:0:0::1 ::ffff:192.0.2.1 fe80::1%eth0 192.0.2.0/24 None localhost`);
const RANGES =
  words(`192.0.2.1/24 192.0.2.0/33 192.0.2.0 192.0.02.0/24 192.0.2.0/024 0.0.0.0/0 192.0.2.0/25 192.0.0.0/16
  198.51.100.0/24 2001:db8::/64 2001:DB8::/64 2001:db8::1/64 ::ffff:192.0.2.0/120 ::/0`);
const HOSTS = words(
  "*.example.com *.*.example.com a.*.com * example.com. A.example.com 192.0.2.1 a.example.com:80 a_b.com",
);
const PATHS = words(
  "/ a /a/ //a /a//b /a/./b /a/../b /a/.. /a/. ..a ../a a/.. /a%2fb /a%2Fb /a:b /* /a/* /a*b /a?b /A /dev",
);
const URLS = words(`http://127.0.0.1:1 https:// https://u:p@127.0.0.1:1 https://127.0.0.1:1?a=b https://127.0.0.1:1#a
  127.0.0.1:1 /hook https://127.0.0.1:x https://[::1 https://127.0.0.1:1/%zz ://a`);
const SCHEDULES = [
  ...["* * * *", "* * * * * *", "60 * * * *", "* 24 * * *", "* * 0 * *", "* * * 13 *", "* * * * 7", "5-1 * * * *"],
  ...["*/0 * * * *", "a * * * *", "1-2-3 * * * *", "1/2/3 * * * *", "-1 * * * *", "0 0 ? JAN mon-FRI", "1,,2 * * * *"],
  ...["@every 1h", "@every x", "@often", "TZ=UTC 0 * * * *", "CRON_TZ=UTC 0 * * * *", "TZ=Nowhere 0 * * * *"],
];
const RESOURCES =
  words(`cpu memory storage ephemeral-storage pods hugepages-2Mi hugepages-1Gi hugepages-x example.com/gpu
  requests.cpu limits.memory requests.example.com/gpu requests.hugepages-2Mi requests.storage count/pods services
  kubernetes.io/a gpu CPU`);
const LABELS = words(`kubernetes.io/hostname kubernetes.io/os beta.kubernetes.io/os beta.kubernetes.io/arch app tier
  failure-domain.beta.kubernetes.io/zone beta.kubernetes.io/instance-type node-role.kubernetes.io/master metadata.name
  kubernetes.io/metadata.name batch.kubernetes.io/job-name controller-uid kubernetes.io/service-name`);
const ANNOTATIONS = words(`kubernetes.io/config.mirror controller.kubernetes.io/pod-deletion-cost
  scheduler.alpha.kubernetes.io/tolerations scheduler.alpha.kubernetes.io/critical-pod seccomp.security.alpha.kubernetes.io/pod
  scheduler.alpha.kubernetes.io/preferAvoidPods scheduler.alpha.kubernetes.io/taints
  container.seccomp.security.alpha.kubernetes.io/app container.apparmor.security.beta.kubernetes.io/app
  container.apparmor.security.beta.kubernetes.io/absent security.alpha.kubernetes.io/sysctls kubernetes.io/ingress.class
  service.beta.kubernetes.io/load-balancer-source-ranges service.kubernetes.io/topology-aware-hints
  service.kubernetes.io/topology-mode kubernetes.io/service-account.name kubernetes.io/enforce-mountable-secrets
  volume.beta.kubernetes.io/storage-class volume.beta.kubernetes.io/mount-options deprecated.daemonset.template.generation
  endpoints.kubernetes.io/over-capacity apf.kubernetes.io/autoupdate-spec`);
const FIELD_PATHS = words(`metadata.namespace metadata.uid metadata.labels metadata.annotations metadata.labels['a']
  metadata.annotations['A/b'] metadata.labels['-'] metadata.name['a'] spec.nodeName spec.host spec.serviceAccountName
  spec.restartPolicy status.podIP status.podIPs status.hostIPs status.phase`);
const SECRET_TYPES = words(`tls basic-auth ssh-auth dockercfg dockerconfigjson service-account-token`);

/** A pattern for `Struct.field`, with `{}` after it for a map's keys; values that suit it; values that nearly do. */
const BY_NAME = [
  [/\.annotations\{\}$/, ["note"], ANNOTATIONS],
  [
    /\.annotations$/,
    ["a"],
    words("runtime/default unconfined localhost/a localhost/../a docker/default 5 +5 05 [] {} Auto"),
  ],
  [
    /(labels|Labels|[sS]elector)\{\}$|Requirement\.key$|[tT]opologyKeys?$|LabelKeys$/,
    ["zone", "example.com/a"],
    LABELS,
  ],
  [
    /\.(data|stringData|binaryData)\{\}$/,
    ["key"],
    words("a bin tls.crt tls.key .dockerconfigjson .dockercfg username ..a"),
  ],
  [
    /\.(limits|requests|hard|used|capacity|allocat\w+|overhead|podFixed|max\w*|min|default\w*)\{\}$/,
    ["cpu", "memory"],
    RESOURCES,
  ],
  [/^Secret\.type$/, ["Opaque"], SECRET_TYPES.map((type) => `kubernetes.io/${type}`)],
  [/\.(clusterIPs?)$/, ["None"], ["10.96.0.250", "10.96.00.250", ...ADDRESSES]],
  [/(\.ip|IPs?|\.nameservers|Endpoint\.addresses|\.address)$/, ["192.0.2.1", "192.0.2.2"], ADDRESSES],
  [/(cidrs?|CIDRs?|\.except|SourceRanges)$/, ["192.0.2.0/24"], [...RANGES, " 192.0.2.0/24"]],
  [/\.(hosts?|hostnames?|externalName|searches|hostnameOverride)$/, ["localhost", "a"], HOSTS],
  [/\.url$/, ["https://127.0.0.1:1/hook"], URLS],
  [/\.fieldPath$/, ["metadata.name"], FIELD_PATHS],
  [
    /^ResourceFieldSelector\.resource$/,
    ["limits.cpu"],
    words("requests.memory limits.hugepages-2Mi limits.ephemeral-storage cpu"),
  ],
  [
    /^(KeyToPath|DownwardAPIVolumeFile|\w+Projection|FileKeySelector)\.\w*[pP]ath$|subPath|localhostProfile/,
    ["a", "b/c"],
    PATHS,
  ],
  [/([pP]ath|URLs|\.directory)$/, ["/data", "/other"], PATHS],
  [/\.schedule$/, ["0 * * * *", "@daily"], SCHEDULES],
  [/\.timeZone$/, ["Etc/UTC", "Europe/Paris"], words("Local local UTC utc Europe/Nowhere Europe/ ../UTC +01:00 EST")],
  [/\.apiVersion$/, ["v1", "apps/v1"], words("apps/ /v1 a/b/c v2 apps Apps/v1")],
  [/\.apiGroups?$/, ["example.com"], words("* apps rbac.authorization.k8s.io snapshot.storage.k8s.io")],
  [
    /\.kind$/,
    ["Widget"],
    words("PersistentVolumeClaim Event User Group ServiceAccount Role ClusterRole ReplicationController"),
  ],
  [
    /\.(verbs|resources|operations|apiVersions|namespaces)$/,
    ["*"],
    words("get pods pods/* */* */status pods/log CREATE v1"),
  ],
  [/\.finalizers$/, ["example.com/z"], words("orphan foregroundDeletion kubernetes plain")],
  [/^Sysctl\.name$/, ["kernel.msgmax"], words("net.ipv4.ip_forward kernel/shmmax kernel.sem fs.mqueue.a kernel..a")],
  [/^Capabilities\./, ["NET_ADMIN"], words("CAP_SYS_ADMIN SYS_ADMIN ALL")],
  [/^PodOS\.name$/, ["linux", "windows"], []],
  [/Condition\.status$|Pattern\.status$/, ["True", "False", "Unknown"], []],
  [/^JobCondition\.type$/, words("Complete Failed Suspended FailureTarget SuccessCriteriaMet"), []],
  [/^QuobyteVolumeSource\.registry$/, ["localhost:1"], ["localhost", "a:1,b"]],
  [/\.keyType$/, ["ED25519", "RSA3072"], ["RSA2048"]],
  [/\.reason$/, ["Seen"], []],
  [/Indexes$/, ["0", "0-1"], words("1,0 0,0 1-0 0-1,1 0-1-2 99 0, 0,2-3")],
  [/\.(iqn|initiatorName)$/, ["iqn.2001-04.com.example:a"], words("iqn.a eui.0123456789ABCDEF eui.1 naa.1")],
  [/[eE]xpression$/, ["true"], ["1", "'a'", "1 +", "nothing", "object.a == 1", "params.a", "null"]],
  [
    /\.(signerName|controller|managedBy|\w*[lL]oadBalancerClass|error)$/,
    ["example.com/a"],
    ["kubernetes.io/a", "example/a"],
  ],
  [/\.(containerName|targetContainerName|container)$/, ["app"], ["absent"]],
  [/^PriorityClass\.value$/, [10], [1000000000, 2000000000, 2000001000]],
  [/[nN]odePort$/, [0], [29999, 32767, 32768]],
  [/\.expirationSeconds$/, [3600], []],
  [/[pP]ort$/, [80, 8080], []],
  [/[mM]ode$/, [0o644], []],
];

/** `{ good, odd }`, of which either may be empty. */
export function vocabularyOf(label, sort) {
  const [, good = [], odd = []] = BY_NAME.find(([name, [first]]) => typeof first === sort && name.test(label)) ?? [];
  return { good, odd };
}

/** For each struct that has a union, which of its fields are the members. */
const UNIONS = {
  Volume: /^(?!name$)/,
  VolumeProjection: /./,
  PersistentVolumeSpec: /^(?!accessModes|capacity|claimRef|mountOptions|nodeAffinity|persistent|storageClass|volume)/,
  Probe: /^(exec|httpGet|tcpSocket|grpc)$/,
  LifecycleHandler: /./,
  EnvVar: /^value/,
  EnvVarSource: /./,
  EnvFromSource: /Ref$/,
  DownwardAPIVolumeFile: /Ref$/,
  ClusterTrustBundleProjection: /^(name|signerName)$/,
  PodResourceClaim: /^resourceClaim/,
  VolumeMount: /^subPath/,
  ContainerState: /./,
  PodFailurePolicyRule: /^on/,
  PodDisruptionBudgetSpec: /^(minAvailable|maxUnavailable)$/,
  IngressBackend: /./,
  ServiceBackendPort: /./,
  NetworkPolicyPeer: /./,
  WebhookClientConfig: /^(url|service)$/,
  ParamRef: /^(name|selector)$/,
  MetricSpec: /^(?!type$)/,
  MetricStatus: /^(?!type$)/,
  Subject: /^(user|group|serviceAccount)$/,
};

/** Unions whose member is also named, with a capital, in another field. */
const DISCRIMINATORS = { MetricSpec: "type", MetricStatus: "type", Subject: "kind" };

/** Makes `name` the only member of its union in `struct`, if it is in one. */
export function chooseMember(struct, typeName, name) {
  const members = UNIONS[typeName];
  if (!members?.test(name)) return;
  for (const other of Object.keys(struct)) if (other !== name && members.test(other)) delete struct[other];
  if (DISCRIMINATORS[typeName]) struct[DISCRIMINATORS[typeName]] = name[0].toUpperCase() + name.slice(1);
}
