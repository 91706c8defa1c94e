// The ownership of a whole dump.

import { call } from "./engine.js";
import type { AuditCall } from "./generated.js";
import { checkTypes, server } from "./options.js";
import { inputs, named } from "./rehearse.js";
import { Schema } from "./schema.js";
import type { Audit, Audited } from "./types.js";

/** Finds what is wrong with the ownership of live objects, and what a new CRD would do to them. */
export function audit(request: Audit): Audited {
  checkTypes(request, { namespace: "string" }, { config: "manifests" });
  const given: AuditCall = {
    live: inputs("live", request.live, "live"),
    manifests: inputs("manifests", request.manifests ?? [], "config"),
    schema: named("schema", Schema.sourcesOf(request.schema ?? [])),
    namespace: request.namespace ?? null,
    kubernetes: server(request),
  };
  return call((engine) => engine.audit(given));
}
