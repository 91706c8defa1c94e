// Lists with every mix of markers and items, for the server and `lint` to judge.
import { definitionOf } from "../../definition.mjs";

const string = { type: "string" };
const item = (key, more) => ({ type: "object", required: ["k"], properties: { k: key }, ...more });

const ITEMS = {
  strings: string,
  "nullable strings": { ...string, nullable: true },
  lists: { type: "array", items: string },
  sets: { type: "array", items: string, "x-kubernetes-list-type": "set" },
  objects: item(string),
  "atomic objects": item(string, { "x-kubernetes-map-type": "atomic" }),
  "nullable objects": item(string, { nullable: true, "x-kubernetes-map-type": "atomic" }),
  "untyped objects": item(string, { type: undefined, "x-kubernetes-preserve-unknown-fields": true }),
  "an optional key": item(string, { required: [] }),
  "a defaulted key": item({ ...string, default: "d" }, { required: [] }),
  "a key with a null default": item({ ...string, default: null }, { required: [] }),
  "a nullable key": item({ ...string, nullable: true }),
  "an int-or-string key": item({ "x-kubernetes-int-or-string": true }),
  "an untyped key": item({ "x-kubernetes-preserve-unknown-fields": true }),
  "an object as the key": item({ type: "object" }),
  "a list as the key": item({ type: "array", items: string }),
};

const definition = (list) => definitionOf("Thing", { list });

/** Each is `[name, CRD]`. */
export const SCHEMAS = [undefined, "atomic", "set", "map"].flatMap((type) =>
  [undefined, [], ["k"], ["k", "k"], ["other"]].flatMap((keys) =>
    Object.entries(ITEMS).map(([name, items]) => [
      `${type ?? "unmarked"}, ${keys ? `keys [${keys}]` : "no keys"}, ${name}`,
      definition({ type: "array", items, "x-kubernetes-list-type": type, "x-kubernetes-list-map-keys": keys }),
    ]),
  ),
);
