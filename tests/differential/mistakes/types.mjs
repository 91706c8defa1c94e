// A kind's types, read from the OpenAPI v3 document of the running server, so that they are those of its release.
// A type is `{ shape, name, ... }`: a "struct" has `fields` and `required`, a "list" or "map" has `of`, and the rest are
// scalars, perhaps with the `words` that their documentation mentions.
import { isMap } from "../json.mjs";

const KIND = "x-kubernetes-group-version-kind";
const SCALARS = { Quantity: "quantity", IntOrString: "intOrString", Time: "time", MicroTime: "microTime" };

/** Other generators write these, and a dry run stops before storage checks or clears the last two. */
const LEFT_OUT = /^(managedFields|resourceVersion|selfLink)$/;

/** What validation requires and OpenAPI calls optional, in structs that no template has. */
const ALSO_REQUIRED = {
  EphemeralContainer: ["image"],
  PodResourceClaim: ["resourceClaimName"],
  ScaleIOVolumeSource: ["volumeName"],
  ScaleIOPersistentVolumeSource: ["volumeName"],
  StorageOSVolumeSource: ["volumeName"],
  StorageOSPersistentVolumeSource: ["volumeName"],
  FCVolumeSource: ["wwids"],
  ContainerRestartRule: ["exitCodes"],
  ImageVolumeSource: ["reference"],
  SecretReference: ["namespace", "name"],
};

/** An enum's values are not always marked as such, but the field's description quotes them. */
function wordsOf({ enum: values, description = "" }) {
  if (values) return values;
  const quoted = [...description.matchAll(/["'`]([\w./*-]{1,40})["'`]/g)].map(([, word]) => word);
  const listed = [...description.matchAll(/(?:[a-z,:] |- )([A-Z]\w+)(?=[,.:]| or | and |$)/g)].map(([, word]) => word);
  return [...new Set([...quoted, ...listed])];
}

function reader(schemas) {
  const structs = new Map();
  function named(reference) {
    const name = reference.split(".").at(-1);
    const schema = schemas[reference];
    if (SCALARS[name]) return { shape: SCALARS[name] };
    // These unions are published without their members.
    if (name.startsWith("JSONSchemaPropsOr")) return named(reference.replace(/Or\w+$/, ""));
    if (!schema.properties) return { shape: schema.type === "object" && name !== "RawExtension" ? "empty" : "json" };
    if (structs.has(reference)) return structs.get(reference);
    const struct = {
      shape: "struct",
      name,
      fields: {},
      required: [...(schema.required ?? []), ...(ALSO_REQUIRED[name] ?? [])],
    };
    structs.set(reference, struct);
    for (const [key, field] of Object.entries(schema.properties)) {
      if (name !== "ObjectMeta" || !LEFT_OUT.test(key)) struct.fields[key] = typeOf(field);
    }
    return struct;
  }
  function typeOf(schema, description = schema.description) {
    const reference = schema.$ref ?? schema.allOf?.[0].$ref;
    if (reference) return named(reference.split("/").at(-1));
    if (schema.type === "array") return { shape: "list", of: typeOf(schema.items, description) };
    if (schema.additionalProperties) return { shape: "map", of: typeOf(schema.additionalProperties, "") };
    if (schema.type !== "string") return { shape: schema.type ?? "json", isWide: schema.format === "int64" };
    return schema.format === "byte"
      ? { shape: "bytes" }
      : { shape: "string", words: wordsOf({ ...schema, description }) };
  }
  return named;
}

/** `{ root, hasStatus }` for a kind in its group version's document, or undefined if the server lacks it. */
export function typesOf(document, kind, plural) {
  const schemas = document?.components.schemas ?? {};
  const reference = Object.keys(schemas).find((name) => schemas[name][KIND]?.some((one) => one.kind === kind));
  if (!reference) return undefined;
  const root = reader(schemas)(reference);
  const { apiVersion, kind: _, ...fields } = root.fields;
  const hasStatus = Object.keys(document.paths).some((url) => url.endsWith(`/${plural}/{name}/status`));
  return { root: { ...root, fields }, hasStatus };
}

/** What a list or map holds, however deep. */
export const innermost = (type) => (type.of ? innermost(type.of) : type);

/** Every path of field names below a struct. A type that holds itself is entered once. */
export function fieldPaths(struct, above = [], entered = []) {
  return Object.entries(struct.fields).flatMap(([name, type]) => {
    const [path, inner] = [[...above, name], innermost(type)];
    const descends = inner.shape === "struct" && inner !== struct && !entered.includes(inner);
    return [path, ...(descends ? fieldPaths(inner, path, [...entered, struct]) : [])];
  });
}

/** Every struct that a value has, as `{ path, value, type }`, starting with the value itself. */
export function structsIn(value, type, path = []) {
  if (type.shape === "list")
    return Array.isArray(value) ? value.flatMap((item, n) => structsIn(item, type.of, [...path, n])) : [];
  if (!isMap(value) || !(type.fields || type.of)) return [];
  const below = Object.entries(value).flatMap(([key, member]) => {
    const inner = type.of ?? type.fields[key];
    return inner ? structsIn(member, inner, [...path, key]) : [];
  });
  return type.fields ? [{ path, value, type }, ...below] : below;
}
