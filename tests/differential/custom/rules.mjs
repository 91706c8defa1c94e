// CEL rules for a random schema. All compile and are cheap, so the CRD installs; its objects meet some and break others.
// Rules that do not compile are tried in ../rules.

const SCALAR = ["self == oldSelf", "self != oldSelf"];
const BY_TYPE = {
  string: [...SCALAR, "self != 'b'", "size(self) != 1 || self < 'c'"],
  integer: [...SCALAR, "self != 2", "self >= oldSelf", "10 / self != 5"],
  number: [...SCALAR, "self < 2.5"],
  boolean: [...SCALAR, "self || !oldSelf"],
  array: ["size(self) != 2", "size(self) >= size(oldSelf)", "self == oldSelf", "size(self + oldSelf) != 3"],
  map: ["!has(self.k2)", "'k1' in self || !('k1' in oldSelf)", "self == oldSelf", "self['k1'] == self['k1']"],
  either: [...SCALAR, "type(self) == int ? self < 80 : self != '80'"],
};

const escaped = (name) => name.replaceAll(".", "__dot__");

/** Whether rules can see a value of this schema. */
function isTyped(schema) {
  const inner = schema.items ?? schema.additionalProperties;
  return typeof inner === "object" ? isTyped(inner) : Boolean(schema.type ?? schema["x-kubernetes-int-or-string"]);
}

function fieldRules(schema, random) {
  const names = Object.keys(schema.properties ?? {}).filter((name) => isTyped(schema.properties[name]));
  if (!names.length) return [{ rule: "self == oldSelf" }];
  const [first, second = first] = random.shuffled(names);
  const [a, b] = [first, second].map(escaped);
  return [
    `!(has(self.${a}) && has(self.${b}))`,
    `has(self.${a}) || !has(oldSelf.${a})`,
    `has(self.${a}) || has(self.${b})`,
    `has(self.${a}) || !oldSelf.hasValue() || !has(oldSelf.value().${a})`,
    `oldSelf.hasValue() || oldSelf.?${a}.hasValue() == has(self.${b})`,
    "self == oldSelf",
  ].map((rule) => ({
    rule,
    ...(rule.includes("hasValue") && { optionalOldSelf: true }),
    ...(random.chance(0.3) && { fieldPath: `['${first}']` }),
  }));
}

function candidates(schema, random) {
  if (schema.type === "object" && typeof schema.additionalProperties !== "object") return fieldRules(schema, random);
  const isText = !["date", "date-time", "duration", "byte"].includes(schema.format);
  const rules = BY_TYPE[schema.type === "object" ? "map" : (schema.type ?? "either")];
  return (isText ? rules : SCALAR).map((rule) => ({ rule }));
}

/** What comparing two values or measuring one costs grows with their size, and a list may hold a million. */
const isCheap = (schema, { rule }) =>
  ["integer", "number", "boolean"].includes(schema.type) || !/self ([=!]= oldSelf|<)|type\(|] ==/.test(rule);

function dressed(rule, random) {
  const reason = random.pick(["Invalid", "Forbidden", "Required", "Duplicate"]);
  return {
    ...rule,
    ...(random.chance(0.4) && { message: " must follow the rule " }),
    ...(random.chance(0.2) && { messageExpression: random.pick(["'no good'", "''", "1 / 0 > 0 ? 'a' : 'b'"]) }),
    ...(random.chance(0.3) && { reason: `FieldValue${reason}` }),
  };
}

/** A default must meet its rules, so nothing at or under one gets any. */
function addRules(schema, random, { isRepeated, hasOld }) {
  if (typeof schema !== "object" || "default" in schema) return;
  if (isTyped(schema) && random.chance(0.12)) {
    const fits = (one) => (hasOld || !one.rule.includes("oldSelf")) && (!isRepeated || isCheap(schema, one));
    const rule = random.pick(candidates(schema, random).filter(fits));
    if (rule) schema["x-kubernetes-validations"] = [dressed(rule, random)];
  }
  for (const [name, inner] of Object.entries(schema.properties ?? {})) {
    addRules(inner, random.at(name), { isRepeated, hasOld });
  }
  const isKeyed = schema["x-kubernetes-list-type"] === "map";
  addRules(schema.items, random.at("items"), { isRepeated: true, hasOld: hasOld && isKeyed });
  addRules(schema.additionalProperties, random.at("values"), { isRepeated: true, hasOld });
}

/** A copy of a root schema with rules on some of its nodes. */
export function withRules(root, random) {
  const result = structuredClone(root);
  addRules(result, random, { isRepeated: false, hasOld: true });
  return result;
}
