import type { Excerpt, InputFault, InputName } from "./generated.js";

/** It is the same in every copy of the package that a program loads, such as those of `import` and `require`. */
const BRAND = Symbol.for("fieldlens.InputError");

/** Thrown for input that cannot be read, is past a limit, or does not belong with the other inputs. */
export class InputError extends Error {
  override readonly name = "InputError";
  /** A stable name for the cause, such as `syntax-error`. */
  readonly code: string;
  /** The input at fault. */
  readonly input: InputName;
  /** From 1, if the input was text and the fault has a place. */
  readonly line: number | undefined;
  /** From 1, in UTF-16 units. */
  readonly column: number | undefined;
  /** Which of several inputs of that name it is in. */
  declare readonly file?: string;
  /** @internal */
  declare readonly excerpt?: Excerpt;
  /** The message without the place. */
  readonly detail: string;

  /** @internal */
  constructor({ code, message, input, line, column, file, excerpt }: InputFault) {
    super(`${file ?? input}${line === undefined ? "" : `, line ${line}, column ${column}`}: ${message}`);
    this.code = code;
    this.input = input;
    this.line = line;
    this.column = column;
    this.detail = message;
    if (file !== undefined) this.file = file;
    if (excerpt) this.excerpt = excerpt;
  }
}

Object.defineProperty(InputError.prototype, BRAND, { value: true });
Object.defineProperty(InputError, Symbol.hasInstance, {
  value(this: typeof InputError, value: unknown): boolean {
    // A subclass inherits this, and must not claim every `InputError`.
    return this === InputError ? BRAND in Object(value) : Function.prototype[Symbol.hasInstance].call(this, value);
  },
});

/** @internal */
export function badOption(message: string): InputError {
  return new InputError({ code: "bad-option", input: "request", message });
}
