// The model classes of @kubernetes/client-node, which rename the fields that are not valid identifiers or are reserved.

interface ModelClass {
  getAttributeTypeMap?(): readonly { name: string; baseName: string }[];
}

/** Finds the keys that renaming makes (`_from`, `x_kubernetes_map_type`, `ref` for `$ref`). Text without one needs no second look. */
export const MAY_BE_RENAMED = /"(?:_[a-z]+|x_kubernetes_\w+|ref|schema)":/;

/** Makes a function that gives a model's fields their real names, and returns any other value as it is. */
export function unrenamer(): (value: unknown) => unknown {
  // One copy for each model, so that JSON.stringify still recognises a cycle.
  const copies = new Map<object, object>();
  return (value) => {
    if (typeof value !== "object" || value === null) return value;
    const model: ModelClass | undefined = Object.getPrototypeOf(value)?.constructor;
    const renamed = model?.getAttributeTypeMap?.().filter(({ name, baseName }) => name !== baseName && name in value);
    if (!renamed?.length) return value;
    const realName = (key: string) => renamed.find(({ name }) => name === key)?.baseName ?? key;
    const members = Object.entries(value).filter(([, member]) => member !== undefined);
    if (!copies.has(value)) copies.set(value, Object.fromEntries(members.map(([key, one]) => [realName(key), one])));
    return copies.get(value);
  };
}
