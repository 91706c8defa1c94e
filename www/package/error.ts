import type { InputName } from "./types.js";

/** What the engine says of input that it cannot use. */
export interface InputFault {
  code: string;
  message: string;
  input: InputName;
  line?: number;
  column?: number;
}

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
  /** The message without the place. */
  readonly detail: string;

  /** @internal */
  constructor({ code, message, input, line, column }: InputFault) {
    super(`${input}${line === undefined ? "" : `, line ${line}, column ${column}`}: ${message}`);
    this.code = code;
    this.input = input;
    this.line = line;
    this.column = column;
    this.detail = message;
  }
}
