// Applies each object of a chart to its live twin.

import type { Cluster } from "./cluster.js";
import { apply, type Finding, InputError, kubectlApply, type Request, read } from "./engine.js";
import { asFinding, locate } from "./findings.js";
import { type Entry, type Identity, identityOf, inputOf, typeOf } from "./objects.js";
import { type Place, placeIn } from "./place.js";
import { type Result, resultOf, unusable } from "./result.js";
import type { Schemas } from "./schemas.js";
import { isSecret } from "./secrets.js";
import { stderr } from "./terminal.js";

export interface Settings {
  method: "serverSide" | "clientSide" | "raw";
  request: Request<"object"> & { namespace: string };
  showSecrets: boolean;
  showManagedFields: boolean;
}

export interface Preview {
  identity: Identity;
  place: Place;
  result: Result;
}

/** kubectl drops a repeated key without a word, so the server has nothing to say about it. */
function repeatedKeys({ hasRepeatedKeys, text }: Entry): Finding[] {
  const findings = hasRepeatedKeys && text ? read(text).findings : [];
  return findings.filter(({ code }) => code === "repeated-key").map((finding) => ({ ...finding, input: "config" }));
}

function previewOne(config: Entry, cluster: Cluster, schemas: Schemas, settings: Settings): Preview {
  const { method, showSecrets, showManagedFields } = settings;
  const live = cluster.find(config, settings.request.namespace);
  const isMasked = !showSecrets && (isSecret(config.value) || isSecret(live?.value));
  const typed = live ?? config;
  let result: Result;
  try {
    result = schemas.with(typed, ({ schema, entry }) => {
      const request = { ...settings.request, schema, live: live && inputOf(live), config: inputOf(config) };
      const outcome =
        method === "raw" ? apply(request) : kubectlApply({ ...request, serverSide: method === "serverSide" });
      outcome.findings = [...(outcome.findings ?? []), ...(method === "raw" ? [] : repeatedKeys(config))];
      // A chart may hold an object twice, and then the second write meets the first one's result.
      if (outcome.ok) cluster.store({ ...typed, value: outcome.object, text: null });
      const place = (finding: Finding) => locate(finding, { config, live, schema: entry }, showSecrets);
      return resultOf(outcome, live?.value, place, { isMasked, showManagedFields });
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    result = unusable(locate(asFinding(error), { config, live }, showSecrets));
  }
  return { identity: identityOf(result.object ?? typed.value), place: placeIn(config), result };
}

/** The previews are in the order of the configs. */
export function previewAll(configs: Entry[], cluster: Cluster, schemas: Schemas, settings: Settings): Preview[] {
  // Type by type, since the engine keeps only so many schemas loaded.
  const queue = configs.map((config, index) => ({ config, index, type: typeOf(config.value) }));
  queue.sort((a, b) => Number(a.type > b.type) - Number(a.type < b.type));
  const previews = new Array<Preview>(configs.length);
  queue.forEach(({ config, index }, done) => {
    stderr.progress(`Applying ${done + 1} of ${configs.length}`);
    previews[index] = previewOne(config, cluster, schemas, settings);
  });
  stderr.progress();
  return previews;
}
