// Plays one object's slips against the server: many dry runs of a create, then of an update, then of a write to its status.
// A slip that the server accepts may stay for the next, so objects gather fields that no template has.
import { Random } from "../generate/random.mjs";
import { manifestOf } from "../generate/writes.mjs";
import { builtInSubject } from "../kinds/index.mjs";
import { definitionSlip, randomDefinition } from "../mistakes/definitions.mjs";
import { Slips } from "../mistakes/slip.mjs";
import { typesOf } from "../mistakes/types.mjs";
import { openApiPath } from "./published.mjs";
import { until } from "./server.mjs";
import { collectionPath, objectPath, recordStep } from "./step.mjs";

/** The server acts on these kinds, by calling an address or by allocating from a range, so their slips are never stored. */
const ACTED_ON = /WebhookConfiguration|CustomResourceDefinition|APIService|ServiceCIDR|IPAddress/;
const SAMPLES = 40;
const LARGEST_KEPT = 6000;

const isDefinition = ({ kind }) => kind === "CustomResourceDefinition";

const draw = (subject, version, random, withStatus) => manifestOf({ subject, version, random }, withStatus);

async function learn(server, { kind, plural }, apiVersion) {
  const types = typesOf(await server.readOnce(openApiPath("OpenAPI v3", apiVersion)), kind, plural);
  if (!types) return undefined;
  const manifests = Array.from({ length: SAMPLES }, (_, index) => {
    const random = new Random(0).at(index);
    const subject = builtInSubject(kind, { name: "sample", index, namespace: "sample", random });
    const version = subject.versions.find((candidate) => candidate.apiVersion === apiVersion);
    return version ? [draw(subject, version, random, true)] : [];
  });
  return { slips: new Slips(types.root, manifests.flat()), hasStatus: types.hasStatus };
}

const learned = new Map();

function knowledgeOf(server, subject, { apiVersion }) {
  const key = `${apiVersion} ${subject.kind}`;
  if (!learned.has(key)) learned.set(key, learn(server, subject, apiVersion));
  return learned.get(key);
}

const withoutOwners = ({ metadata: { managedFields, resourceVersion, ...metadata }, ...rest }) => ({
  ...rest,
  metadata,
});

class Play {
  steps = [];
  live = null;

  constructor(server, subject, version, slips, onDrop) {
    Object.assign(this, { server, subject, version, slips, onDrop, path: objectPath(subject, version) });
    this.mayStore = !ACTED_ON.test(subject.kind);
  }

  /** Resolves to whether the server accepted the write. */
  async send(write) {
    const { server, subject, path } = this;
    const body = { ...write.body, metadata: { ...write.body.metadata } };
    if (write.op === "update") body.metadata.resourceVersion = this.live.metadata.resourceVersion;
    const whole = JSON.parse(JSON.stringify({ manager: "gitops", ...write, body }));
    const { step, dropped } = await server.inTurn(() => recordStep(server, subject, path, this.live, whole));
    if (dropped) this.onDrop(dropped);
    else this.steps.push(step);
    if (!write.dryRun || dropped) await this.refresh();
    return step?.expect.ok ?? false;
  }

  refresh() {
    return until(`${this.subject.name} to settle`, async () => {
      this.live = await this.server.read(this.path);
      return this.subject.isSettled?.(this.live) ?? true;
    });
  }

  /** A template's manifest is sometimes faulty, and its fault would then be in every answer. */
  async soundManifest(random) {
    const target = `${collectionPath(this.subject, this.version)}?dryRun=All`;
    for (let attempt = 0; attempt < 8; attempt++) {
      const subject = { ...this.subject, random: this.subject.random.at(attempt) };
      const body =
        isDefinition(subject) && random.chance(0.8)
          ? randomDefinition(subject.name, subject.random)
          : draw(subject, this.version, random.at(attempt), false);
      if ((await this.server.send("POST", target, { body })).ok) return body;
    }
    return undefined;
  }

  /** Sends `count` slips, and resolves to the body with those that stayed. */
  async series(start, count, { op, subresource }, source) {
    let base = start;
    for (let turn = 0; turn < count; turn++) {
      const random = source.at(turn);
      const options = { isUpdate: op === "update", isStatus: subresource === "status" };
      const special = isDefinition(this.subject) ? definitionSlip(base, options, random) : undefined;
      const { body, slip } = special ?? this.slips.make(base, options, random);
      const keepsName = body.metadata.name === start.metadata.name;
      // The server reads an apply as YAML, which limits the length of a key.
      const mayApply = keepsName && !/[^"]{1000}":/.test(JSON.stringify(body));
      const method = mayApply && random.chance(0.08) ? { op: "apply", force: true } : { op };
      const isAccepted = await this.send({ ...method, subresource, dryRun: true, slip, body });
      if (!isAccepted || !keepsName || method.op !== op || JSON.stringify(body).length > LARGEST_KEPT) continue;
      if (random.chance(0.5)) base = body;
      // What is stored is what the next slip is compared with, by the rules on updates.
      if (base === body && options.isUpdate && this.mayStore && random.chance(0.5)) {
        await this.send({ op, subresource, body });
        if (!this.live) break;
        base = withoutOwners(this.live);
      }
    }
    return base;
  }
}

/** Resolves to the recorded steps, which are none if the server does not have the kind. */
export async function playMistakes(server, { subject, length, random }, onDrop) {
  const version = random.at("version").pick(subject.versions);
  const knowledge = await knowledgeOf(server, subject, version);
  if (!knowledge) return [];
  const play = new Play(server, subject, version, knowledge.slips, onDrop);
  const manifest = await play.soundManifest(random.at("manifest"));
  if (!manifest) return [];
  const share = (part) => Math.round(length * part);
  const statuses = knowledge.hasStatus ? share(0.22) : 0;
  const grown = await play.series(manifest, share(0.45), { op: "create" }, random.at("create"));
  await play.send({ op: "create", body: play.mayStore ? grown : manifest });
  if (play.live)
    await play.series(withoutOwners(play.live), share(0.5) - statuses, { op: "update" }, random.at("update"));
  if (play.live && statuses) {
    const write = { op: "update", subresource: "status" };
    const { status } = draw(subject, version, random.at("status"), true);
    if (status && play.mayStore) await play.send({ ...write, body: { ...withoutOwners(play.live), status } });
    await play.series(withoutOwners(play.live), statuses, write, random.at("status slips"));
  }
  return play.steps;
}
