import { any, flag, one, opt, rare, since, some } from "../generate/template.mjs";
import { claimSpec, labels, memory, word } from "./common.mjs";

const mode = opt(one(420, 256, 0), 0.3);
const user = since(37, rare(1000));
const items = opt(some({ key: "a", path: "a.txt", mode, user }, { key: "b", path: "b.txt" }), 0.3);
const disk = any({ fsType: "ext4", readOnly: flag }, 0.3);
const downward = some(
  { path: "labels", fieldRef: { fieldPath: "metadata.labels", apiVersion: rare("v1") }, mode, user },
  { path: "cpu", resourceFieldRef: { containerName: "app", resource: "limits.cpu", divisor: opt(one("1m", "1000m")) } },
);

/** Sources that pods and persistent volumes both have. */
export const sharedSources = [
  { hostPath: { path: one("/srv/a", "/srv/b"), type: opt(one("", "Directory")) } },
  { nfs: { server: "127.0.0.1", path: "/export", readOnly: opt(flag) } },
  {
    iscsi: {
      targetPortal: "127.0.0.1:3260",
      iqn: "iqn.2001-04.com.example:disk",
      lun: one(0, 1),
      iscsiInterface: rare("eth"),
      ...disk,
    },
  },
  {
    rbd: { monitors: ["127.0.0.1:6789"], image: word, ...any({ pool: "kube", user: "kube", keyring: "/k" }), ...disk },
  },
  { azureDisk: { diskName: word, diskURI: "https://127.0.0.1/d.vhd", cachingMode: opt("None"), ...disk } },
  { scaleIO: { gateway: "https://127.0.0.1/api", system: "s", volumeName: word, secretRef: { name: "s" }, ...disk } },
  { awsElasticBlockStore: { volumeID: word, partition: opt(one(0, 1)), ...disk } },
  { gcePersistentDisk: { pdName: word, ...disk } },
  { fc: { wwids: ["w1"], ...disk } },
  { cephfs: { monitors: ["127.0.0.1:6789"], readOnly: opt(flag) } },
  { flexVolume: { driver: "example/flex", options: opt({ a: word }), ...disk } },
];

export const volumeSource = one(
  { emptyDir: any({ medium: one("", "Memory"), sizeLimit: memory, mode: since(37, 448) }) },
  one({ emptyDir: {} }, {}),
  { configMap: { name: word, items, defaultMode: mode, defaultUser: user, optional: opt(flag) } },
  { secret: { secretName: word, items, defaultMode: mode, defaultUser: user, optional: opt(flag) } },
  { persistentVolumeClaim: { claimName: word, readOnly: opt(flag) } },
  { downwardAPI: { items: downward, defaultMode: mode, defaultUser: user } },
  {
    projected: {
      defaultMode: mode,
      defaultUser: user,
      sources: some(
        { serviceAccountToken: { path: "token", user, ...any({ audience: word, expirationSeconds: 7200 }) } },
        { configMap: { name: word, items } },
        { secret: { name: word, optional: opt(flag) } },
        { downwardAPI: { items: downward } },
        opt({
          podCertificate: {
            user,
            userAnnotations: since(35, opt({ "example.com/a": word })),
            signerName: "example.com/a",
            keyType: "ED25519",
            credentialBundlePath: "pod.pem",
          },
        }),
        opt({ clusterTrustBundle: { user, name: "bundle", path: "ca.pem" } }),
      ),
    },
  },
  { ephemeral: { volumeClaimTemplate: { metadata: opt({ labels }), spec: claimSpec() } } },
  one(
    { csi: { driver: "csi.example.com", volumeAttributes: opt({ a: word }), ...disk } },
    { image: { reference: one("example.com/data:1", "example.com/data"), pullPolicy: rare("Never") } },
  ),
  one(...sharedSources),
  one(...sharedSources),
);
