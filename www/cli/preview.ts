// Applies each object of a chart to its live twin.

import type { Cluster } from "./cluster.js";
import {
  apply,
  type Finding,
  type Input,
  InputError,
  kubectlApply,
  type Outcome,
  type Request,
  read,
  type Schema,
} from "./engine.js";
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
function repeatedKeys(config: Entry): Finding[] {
  const findings = config.hasRepeatedKeys ? read(inputOf(config)).findings : [];
  return findings.filter(({ code }) => code === "repeated-key").map((finding) => ({ ...finding, input: "config" }));
}

/**
 * A live object is sent parsed, since reading its YAML again for each trial of a fix would be most of the work. Only text
 * has places, though, so this many objects with something to show there are sent a second time, as text.
 */
const MAX_PLACED_IN_LIVE = 500;

class Previewer {
  #placed = 0;

  constructor(
    readonly cluster: Cluster,
    readonly schemas: Schemas,
    readonly settings: Settings,
  ) {}

  #send(config: Entry, live: Entry | undefined, schema: Schema | undefined): Outcome {
    const { method, request } = this.settings;
    const send = (live: Input | undefined) => {
      const whole = { ...request, schema, live, config: inputOf(config) };
      return method === "raw" ? apply(whole) : kubectlApply({ ...whole, serverSide: method === "serverSide" });
    };
    let outcome: Outcome;
    try {
      outcome = send(live?.value);
    } catch (error) {
      // The same fault again, now with its place.
      if (live && error instanceof InputError && error.input === "live") send(inputOf(live));
      throw error;
    }
    const isAboutLive = outcome.findings?.some(({ input, owners }) => input === "live" || owners);
    return isAboutLive && live?.cut && this.#placed++ < MAX_PLACED_IN_LIVE ? send(inputOf(live)) : outcome;
  }

  preview(config: Entry): Preview {
    const { method, request, showSecrets, showManagedFields } = this.settings;
    const live = this.cluster.find(config, request.namespace);
    const isMasked = !showSecrets && (isSecret(config.value) || isSecret(live?.value));
    const typed = live ?? config;
    let result: Result;
    try {
      result = this.schemas.with(typed, ({ schema, entry }) => {
        const outcome = this.#send(config, live, schema);
        if (method !== "raw") outcome.findings?.push(...repeatedKeys(config));
        // A chart may hold an object twice, and then the second write meets the first one's result.
        if (outcome.ok) this.cluster.store({ ...typed, value: outcome.object, cut: null });
        const place = (finding: Finding) => locate(finding, { config, live, schema: entry }, showSecrets);
        return resultOf(outcome, live?.value, place, { isMasked, showManagedFields });
      });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      result = unusable(locate(asFinding(error), { config, live }, showSecrets));
    }
    return { identity: identityOf(result.object ?? typed.value), place: placeIn(config), result };
  }
}

/** The previews are in the order of the configs. */
export function previewAll(configs: Entry[], cluster: Cluster, schemas: Schemas, settings: Settings): Preview[] {
  // Type by type, since the engine keeps only so many schemas loaded.
  const queue = configs.map((config, index) => ({ config, index, type: typeOf(config.value) }));
  queue.sort((a, b) => Number(a.type > b.type) - Number(a.type < b.type));
  const previewer = new Previewer(cluster, schemas, settings);
  const previews = new Array<Preview>(configs.length);
  queue.forEach(({ config, index }, done) => {
    stderr.progress(`Applying ${done + 1} of ${configs.length}`);
    previews[index] = previewer.preview(config);
  });
  stderr.progress();
  return previews;
}
