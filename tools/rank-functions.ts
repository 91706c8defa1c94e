// Prepares a wasm file, in place, for wasm-opt's --reorder-functions-by-name. Usage: node - FILE
// The copies of a generic function differ in name only by a hash. This puts the rank of each one's code in place of
// the hash, so that similar copies become neighbours, which gzip rewards.
import { readFileSync, writeFileSync } from "node:fs";

const [CUSTOM_SECTION, CODE_SECTION, FUNCTION_NAMES, HASH_LENGTH] = [0, 10, 1, 16];

/** Reads the few shapes of the binary format that lead to code and names. What it returns shares the file's memory. */
class Reader {
  constructor(private rest: Buffer) {}

  number(): number {
    const length = this.rest.findIndex((byte) => byte < 0x80) + 1;
    return this.take(length).reduceRight((sum, byte) => sum * 0x80 + (byte & 0x7f), 0);
  }

  sized(): Buffer {
    return this.take(this.number());
  }

  list<T>(item: (reader: Reader) => T): T[] {
    return Array.from({ length: this.number() }, () => item(this));
  }

  /** The first section with an id that passes `isMeant`, which may read from it. */
  section(id: number, isMeant = (_: Reader) => true): Reader {
    while (this.rest.length) {
      const [found, content] = [this.number(), new Reader(this.sized())];
      if (found === id && isMeant(content)) return content;
    }
    throw new Error(`the module has no section ${id}`);
  }

  private take(length: number): Buffer {
    const taken = this.rest.subarray(0, length);
    this.rest = this.rest.subarray(length);
    return taken;
  }
}

const file = process.argv[2] ?? "";
const wasm = readFileSync(file);
const sections = new Reader(wasm.subarray(8));
const bodies = sections.section(CODE_SECTION).list((reader) => reader.sized());
const names = sections
  .section(CUSTOM_SECTION, (content) => content.sized().toString() === "name")
  .section(FUNCTION_NAMES)
  .list((reader) => ({ index: reader.number(), name: reader.sized() }));

// Imported functions come first, and have no code.
const imported = (names.at(-1)?.index ?? 0) + 1 - bodies.length;
const code = (index: number): Buffer => bodies[index - imported] ?? Buffer.of();
const hashed = names.filter(({ name }) => /::h[0-9a-f]{16}$/.test(name.toString()));
hashed.sort((a, b) => Buffer.compare(code(a.index), code(b.index)));
for (const [rank, { name }] of hashed.entries()) {
  name.write(String(rank).padStart(HASH_LENGTH, "0"), name.length - HASH_LENGTH);
}
writeFileSync(file, wasm);
