export const isMap = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

export const isNested = (value) => value !== null && typeof value === "object";

export const valueAt = (root, path) => path.reduce((value, key) => value?.[key], root);

/** Every `{ path, value }` below the root, parents first. */
export function places(root, above = []) {
  if (!isNested(root)) return [];
  return Object.entries(root).flatMap(([key, value]) => {
    const path = [...above, Array.isArray(root) ? Number(key) : key];
    return [{ path, value }, ...places(value, path)];
  });
}

/** Sets a value in place, or removes it if undefined. Does nothing where the parent is missing. */
export function put(root, path, value) {
  const [parent, key] = [valueAt(root, path.slice(0, -1)), path.at(-1)];
  if (!isNested(parent)) return;
  if (value !== undefined) parent[key] = value;
  else if (Array.isArray(parent)) parent.splice(key, 1);
  else delete parent[key];
}
