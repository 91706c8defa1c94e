// The options that say which API server to answer as.

import { call, type Fix, type Kubernetes } from "./engine.js";
import { type Line, paint } from "./terminal.js";

export const SERVER_OPTIONS = {
  kubernetes: { type: "string" },
  "feature-gates": { type: "string", multiple: true },
  "runtime-config": { type: "string", multiple: true },
} as const;

/** Their lines in a command's usage, whose descriptions start at `column`. */
export function serverUsage(column: number, byDefault = "1.34"): string {
  const rows = [
    ["--kubernetes VERSION", `The cluster's, such as 1.36 or latest. Default: ${byDefault}`],
    ["--feature-gates LIST", "As given to its API server, such as ImageVolume=true"],
    ["--runtime-config LIST", "As given to its API server, such as resource.k8s.io/v1beta2=true"],
  ];
  return rows.map(([flag, text]) => `      ${flag}`.padEnd(column) + text).join("\n");
}

/** Like the server, it takes a list in several flags too. */
export function serverOf(values: {
  kubernetes?: string | undefined;
  "feature-gates"?: string[] | undefined;
  "runtime-config"?: string[] | undefined;
}): Kubernetes {
  return {
    version: values.kubernetes ?? null,
    featureGates: values["feature-gates"]?.join(",") ?? null,
    runtimeConfig: values["runtime-config"]?.join(",") ?? null,
  };
}

/** The release that answers, such as `1.36`. */
export function releaseOf(server: Kubernetes): string {
  return call((engine) => engine.release(server));
}

export function answeredAs(release: string): Line {
  return paint("dim", `Answered as Kubernetes ${release}.`);
}

export function shellWord(text: string): string {
  return /^[\w./=,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** The options that carry out a fix's change of server. */
export function serverFlags({ request: { kubernetes, featureGates, runtimeConfig } }: Fix): string {
  const flags = Object.entries({ kubernetes, "feature-gates": featureGates, "runtime-config": runtimeConfig });
  return flags.flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${shellWord(value)}`)).join(" ");
}
