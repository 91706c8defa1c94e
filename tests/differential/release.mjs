// The server that tools/cluster.sh has started, as the engine's options describe it.
const flag = (name) => new RegExp(`--${name}=(\\S+)`).exec(process.env.KUBE_APISERVER_FLAGS ?? "")?.[1];

const kubernetes = process.env.KUBERNETES || "1.34";

export const MINOR = Number(kubernetes.split(".")[1]);

/** What each recorded case carries, and passes to the engine. */
export const RELEASE = { kubernetes, featureGates: flag("feature-gates"), runtimeConfig: flag("runtime-config") };

/** A recording that names no release is of 1.34. */
export const releaseOf = ({ kubernetes = "1.34", featureGates, runtimeConfig }) => ({
  kubernetes,
  featureGates,
  runtimeConfig,
});
