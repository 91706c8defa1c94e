// Makes one slip in an object, in any field that its type has, whether or not the object sets it.
import { isMap, places, valueAt } from "../json.mjs";
import { fieldPaths, structsIn } from "./types.mjs";
import { Values } from "./values.mjs";
import { chooseMember } from "./vocabulary.mjs";

/** A body that differs from the URL or the stored object in these is refused before it is validated. */
const isIdentity = (path, isUpdate) =>
  path[0] === "metadata" && (path[1] === "namespace" || (isUpdate && /^(name|uid)$/.test(path[1])));

/** ObjectMeta recurs in every kind, and an ephemeral container is refused whatever it holds, so both are thinned out. */
function weightOf(path) {
  if (path.includes("ephemeralContainers")) return 0.15;
  const at = path.lastIndexOf("metadata");
  return at < 0 || /^(name|labels|annotations)$/.test(path[at + 1]) ? 1 : 0.2;
}

export class Slips {
  #root;
  #paths;
  #samples = new Map();

  /** `manifests` are valid objects of the kind. Their parts fill in the parents of a field that is not set. */
  constructor(root, manifests) {
    this.#root = root;
    this.#paths = fieldPaths(root);
    for (const { value, type } of manifests.flatMap((manifest) => structsIn(manifest, root))) {
      if (type.name === "ObjectMeta") continue;
      if (!this.#samples.has(type.name)) this.#samples.set(type.name, []);
      this.#samples.get(type.name).push(value);
    }
    this.#samples.set("ObjectMeta", [{}]);
  }

  /** Any field of the type, or one of a struct that the object has, which reaches more of the rules between fields. */
  #choose(object, { isStatus, isUpdate }, random) {
    const fits = (path) =>
      !isIdentity(path, isUpdate) &&
      (path[0] === "status" ? isStatus || random.chance(0.03) : !isStatus || random.chance(0.01));
    const structs = structsIn(object, this.#root);
    const near = structs.flatMap(({ path, type }) =>
      Object.keys(type.fields).map((name) => ({ start: path, type, names: [name] })),
    );
    const far = this.#paths.map((names) => ({ start: [], type: this.#root, names }));
    const candidates = random.chance(0.5) ? near : far;
    for (let attempt = 0; ; attempt++) {
      const choice = random.pick(attempt < 200 ? candidates : far);
      const path = [...choice.start, ...choice.names];
      if (fits(path) && random.chance(weightOf(path))) return choice;
    }
  }

  /** Returns the changed copy as `body`, and `slip`, which says in a line what was done. */
  make(object, options, random) {
    const body = structuredClone(object);
    const values = new Values(this.#samples, random);
    const { start, type, names } = this.#choose(body, options, random);
    let place = { path: start, value: valueAt(body, start), type };
    for (const name of names.slice(0, -1)) place = enter(place, name, values);

    const name = names.at(-1);
    const [field, label, current] = [place.type.fields[name], `${place.type.name}.${name}`, place.value[name]];
    const isRemovable = current !== undefined && (place.path.length > 0 || name !== "metadata");
    const how = random.weighted({ odd: 6.5, sound: 3, missing: isRemovable ? 2.5 : 0 });
    if (current === undefined && random.chance(0.7)) chooseMember(place.value, place.type.name, name);
    const nearby = places(body.spec ?? body).flatMap(({ path, value }) =>
      path.at(-1) === name && typeof value === "string" ? [value] : [],
    );
    if (how === "missing") delete place.value[name];
    else place.value[name] = how === "sound" ? values.sound(field, label) : values.odd(field, label, current, nearby);
    // Whatever became of the metadata, the request is still about the same object.
    if (label === `${this.#root.name}.metadata`) {
      body.metadata = { ...body.metadata, name: object.metadata.name, namespace: object.metadata.namespace };
    }
    // The server's answer would have a random name in it.
    if (!body.metadata.name) delete body.metadata.generateName;
    const shown = JSON.stringify(place.value[name])?.slice(0, 120) ?? "nothing";
    return { body: JSON.parse(JSON.stringify(body)), slip: `${[...place.path, name].join(".")} = ${shown}` };
  }
}

/** Goes down to a struct in the field `name`, through any lists and maps, and makes what is not there. */
function enter({ path, value: parent, type: struct }, name, values) {
  const { random } = values;
  const label = `${struct.name}.${name}`;
  if (parent[name] == null && random.chance(0.9)) chooseMember(parent, struct.name, name);
  let [holder, key, type] = [parent, name, struct.fields[name]];
  const steps = [...path];
  for (;;) {
    const isThere = type.shape === "list" ? holder[key]?.length > 0 : isMap(holder[key]);
    if (!isThere || (type.of && !Object.keys(holder[key]).length)) holder[key] = values.sound(type, label);
    steps.push(key);
    if (!type.of) return { path: steps, value: holder[key], type };
    [holder, type] = [holder[key], type.of];
    key = random.pick(Object.keys(holder));
  }
}
