// All output passes through here, so that no control character in the data reaches a terminal.

import { stringify } from "../package/json.js";

const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
export type Colour = keyof typeof COLOURS;

/** Data, or data in a colour. Nothing else can carry an escape sequence. */
export type Part = string | { text: string; colour: Colour };
/** A diff is any number of lines, each with its break. */
export type Line = Part | Part[] | { diff: string };

const DIFF_COLOURS: Record<string, Colour> = { "+": "green", "-": "red", "@": "cyan" };

export const paint = (colour: Colour, text: string): Part => ({ text, colour });

/** Controls but for the tab, line separators, and the marks that reorder text. */
const UNSAFE = /(?!\t)[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** The escapes mean the same character in JSON and in double-quoted YAML. */
export function escapeControls(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export class Terminal {
  readonly #stream: NodeJS.WriteStream;
  readonly #hasColour: boolean;
  #hasProgress: boolean;
  #progressAt = 0;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.#hasProgress = stream.isTTY === true && process.env.TERM !== "dumb";
    this.#hasColour = this.#hasProgress && !process.env.NO_COLOR;
    stream.on("error", (error: NodeJS.ErrnoException) => {
      // A reader that has seen enough, such as `head`, is no fault, and leaves the exit code as it is.
      if (error.code === "EPIPE") return;
      if (stream !== process.stderr) process.stderr.write(`error: The output could not be written: ${error.message}\n`);
      process.exit(2);
    });
  }

  /** Where to wrap prose. Files and pipes get whole lines, for grep. */
  get width(): number {
    return this.#stream.isTTY ? Math.min(Math.max(this.#stream.columns || 80, 40), 120) : Number.POSITIVE_INFINITY;
  }

  #renderPart(part: Part): string {
    if (typeof part === "string") return escapeControls(part);
    const text = escapeControls(part.text);
    return this.#hasColour ? `\x1b[${COLOURS[part.colour]}m${text}\x1b[0m` : text;
  }

  #renderDiff(diff: string): string {
    if (!this.#hasColour && !/[^\n -~]/.test(diff)) return diff;
    return diff.replace(/[^\n]+/g, (line) => {
      const colour = DIFF_COLOURS[line.charAt(0)];
      return this.#renderPart(colour ? paint(colour, line) : line);
    });
  }

  #render(line: Line): string {
    if (Array.isArray(line)) return `${line.map((part) => this.#renderPart(part)).join("")}\n`;
    return typeof line === "object" && "diff" in line ? this.#renderDiff(line.diff) : `${this.#renderPart(line)}\n`;
  }

  print(lines: Line[]): void {
    const text = lines.map((line) => this.#render(line)).join("");
    if (text && !this.#stream.destroyed) this.#stream.write(text);
  }

  json(value: object): void {
    this.print([stringify(value, "input")]);
  }

  stopProgress(): void {
    this.#hasProgress = false;
  }

  /** Shows a line that the next one replaces, on a terminal only. With no text, clears it. */
  progress(text?: string): void {
    if (!this.#hasProgress || (text === undefined ? !this.#progressAt : Date.now() - this.#progressAt < 100)) return;
    this.#progressAt = text === undefined ? 0 : Date.now();
    this.#stream.write(`\r${escapeControls(text ?? "").slice(0, this.width - 1)}\x1b[K`);
  }
}

export const stdout = new Terminal(process.stdout);
export const stderr = new Terminal(process.stderr);

/** Breaks prose at spaces. */
export function wrap(text: string, width: number): string[] {
  if (text.length <= width) return [text];
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last === undefined || last.length + word.length >= width) lines.push(word);
    else lines[lines.length - 1] = `${last} ${word}`;
  }
  return lines;
}
