// Values for a type: sound ones, and ones that are wrong or borderline. A `label` is `Struct.field`.
import { isMap } from "../json.mjs";
import { INTS_OR_STRINGS, ODD_NUMBERS, ODD_TEXTS, ODD_WIDE_NUMBERS, QUANTITIES, vocabularyOf } from "./vocabulary.mjs";

const POOLS = {
  quantity: QUANTITIES,
  intOrString: INTS_OR_STRINGS,
  boolean: { good: [true, true, false], odd: [true, false] },
  number: { good: [1, 2.5], odd: [0, -1, 0.1, 1e20] },
  bytes: { good: ["YQ=="], odd: ["", "e30=", "/w==", "YQ"] },
  time: { good: ["2024-01-02T03:04:05Z"], odd: ["2001-01-01T00:00:00Z", "2099-01-01T00:00:00Z", "2024-01-02"] },
  microTime: { good: ["2024-01-02T03:04:05.000006Z"], odd: ["2099-01-01T00:00:00.000000Z", "2024-01-02T03:04:05Z"] },
  empty: { good: [{}], odd: [{}] },
  json: { good: [{ a: 1 }, "a", 1], odd: [null, {}, [], "", 1.5, true, [1], { a: null }] },
};

/** Just past the limits that lists commonly have. */
const CROWDS = [3, 4, 9, 17, 21, 33, 65, 101, 129, 257];

const firstFilled = (...lists) => lists.find((list) => list?.length);

const miscased = (text) => (text === text.toLowerCase() ? text.toUpperCase() : text.toLowerCase());

export class Values {
  /** `samples` has sound values for structs, by the name of the type. */
  constructor(samples, random) {
    Object.assign(this, { samples, random });
  }

  key(label) {
    return this.random.pick(firstFilled(vocabularyOf(`${label}{}`, "string").good, ["a", "b"]));
  }

  /** A value that the server is likely to accept. */
  sound(type, label, depth = 0) {
    const { random } = this;
    switch (type.shape) {
      case "struct":
        return this.#soundStruct(type, depth);
      case "list":
        return [this.sound(type.of, label, depth)];
      case "map":
        return { [this.key(label)]: this.sound(type.of, label, depth) };
      case "string": {
        const words = /[nN]ames?$/.test(label) ? [] : type.words;
        return random.pick(firstFilled(vocabularyOf(label, "string").good, words, ["a", "b", "app"]));
      }
      case "integer":
        return random.pick(firstFilled(vocabularyOf(label, "number").good, [1, 1, 2, 5, 60]));
      default:
        return random.pick(POOLS[type.shape].good);
    }
  }

  #soundStruct(type, depth) {
    const known = this.samples.get(type.name);
    if (known && this.random.chance(0.9)) return structuredClone(this.random.pick(known));
    const names = Object.keys(type.fields);
    // A struct that requires nothing by its schema mostly needs a name, or one member of a union.
    const likely = type.required.length ? type.required : [names.includes("name") ? "name" : this.random.pick(names)];
    const chosen = names.filter((name) => depth < 4 && (likely.includes(name) || this.random.chance(0.1)));
    return Object.fromEntries(
      chosen.map((name) => [name, this.sound(type.fields[name], `${type.name}.${name}`, depth + 1)]),
    );
  }

  /** A value that is wrong or borderline, perhaps made from the `current` one or from a text `nearby` in the object. */
  odd(type, label, current, nearby) {
    const { random } = this;
    switch (type.shape) {
      case "struct":
        return this.#oddStruct(type, isMap(current) ? current : this.sound(type, label));
      case "list":
        return this.#oddList(type, label, current?.length ? current : this.sound(type, label), nearby);
      case "map":
        return this.#oddMap(type, label, isMap(current) ? current : {}, nearby);
      case "string":
        return this.#oddText(type, label, nearby);
      case "integer": {
        const { odd } = vocabularyOf(label, "number");
        if (odd.length && random.chance(0.4)) return random.pick(odd);
        if (Number.isInteger(current) && random.chance(0.15)) return current + random.pick([-1, 1]);
        return random.pick(random.chance(type.isWide ? 0.15 : 0.01) ? ODD_WIDE_NUMBERS : ODD_NUMBERS);
      }
      default:
        return random.pick(POOLS[type.shape].odd);
    }
  }

  #oddText(type, label, nearby) {
    const { random } = this;
    const { odd } = vocabularyOf(label, "string");
    const sources = {
      named: () => random.pick(odd),
      word: () => random.pick(type.words),
      miscased: () => miscased(this.sound(type, label)),
      nearby: () => random.pick(nearby),
      general: () => random.pick(ODD_TEXTS),
    };
    const weights = { named: odd.length && 8, word: type.words?.length && 2, nearby: nearby.length && 0.7 };
    return sources[random.weighted({ ...weights, miscased: 1, general: 5 })]();
  }

  #oddStruct(type, struct) {
    const { random } = this;
    const how = random.weighted({ empty: 2, lacking: 2, another: 3 });
    if (how === "empty") return {};
    if (how === "lacking") return { ...struct, [random.pick(Object.keys(struct)) ?? "name"]: undefined };
    const name = random.pick(Object.keys(type.fields));
    return { ...struct, [name]: this.sound(type.fields[name], `${type.name}.${name}`) };
  }

  #oddList({ of }, label, list, nearby) {
    const { random } = this;
    const item = random.pick(list);
    const isStruct = of.shape === "struct";
    const numbered = (value, n) => {
      if (isMap(value)) return value.name ? { ...value, name: numbered(value.name, n) } : value;
      if (typeof value === "number") return value + n;
      return typeof value === "string"
        ? value.replace(/^(.*?)(\.\d+)?$/s, (_, head, last) => (last ? `${head}.${n}` : `${head}${n}`))
        : value;
    };
    const ways = {
      empty: () => [],
      repeated: () => [...list, item],
      renamed: () => [...list, numbered(item, 2)],
      longer: () => [...list, this.sound(of, label)],
      shorter: () => list.filter((other) => other !== item),
      reversed: () => list.toReversed(),
      crowded() {
        const lengths = JSON.stringify(item).length > 150 ? CROWDS.slice(0, 2) : CROWDS;
        return Array.from({ length: random.pick(lengths) }, (_, n) => numbered(item, n + 1));
      },
      oddItem: () => [...list.slice(0, random.int(0, 1)), this.odd(of, label, item, nearby)],
    };
    const weights = { empty: 1.5, repeated: 3, renamed: isStruct ? 1.5 : 0, longer: 2, shorter: 1, reversed: 0.3 };
    return ways[random.weighted({ ...weights, crowded: 1, oddItem: isStruct ? 1 : 8 })]();
  }

  #oddMap({ of }, label, map, nearby) {
    const { random } = this;
    const how = random.weighted({ empty: 1, key: 5, value: 4, both: 2 });
    if (how === "empty") return {};
    const key =
      how === "value"
        ? random.pick([...Object.keys(map), this.key(label)])
        : this.#oddText({ shape: "string" }, `${label}{}`, nearby);
    return { ...map, [key]: how === "key" ? this.sound(of, label) : this.odd(of, label, map[key], nearby) };
  }
}
