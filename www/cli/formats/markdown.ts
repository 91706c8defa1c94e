// A comment for a pull request.
//
// Whatever may hold a user's text is set as code. Escapes would not do: GitHub finds mentions, references and links in
// prose after it has undone them.

import { count } from "../command.js";
import { escapeControls, wrap } from "../terminal.js";
import { type Entry, linesOf, type Report } from "./report.js";

/** GitHub takes comments of 65,536 characters at most. */
const MAX_LENGTH = 60_000;
const MAX_ROWS = 100;
const MAX_BLOCK_LENGTH = 8000;
const WIDTH = 110;

/** More backticks than the text has in a row. */
function ticksAround(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function span(given: string): string {
  const text = escapeControls(given.slice(0, 300)) || " ";
  const [ticks, gap] = [ticksAround(text, 1), text.includes("`") ? " " : ""];
  return ticks + gap + text + gap + ticks;
}

function block(language: string, all: string[]): string[] {
  const text = all.map(escapeControls).join("\n");
  const shown = text.length > MAX_BLOCK_LENGTH ? `${text.slice(0, MAX_BLOCK_LENGTH)}…` : text;
  const fence = ticksAround(shown, 3);
  return [fence + language, ...shown.split("\n"), fence];
}

function section(entry: Entry): string[] {
  const { severity, code, file = entry.file, line, fixes } = entry.finding;
  const place = file ? ` in ${span(line && entry.finding.file ? `${file}:${line}` : file)}` : "";
  // A command that is cut short must not be run.
  const commands = fixes.flatMap(({ command }) => (command && command.length < MAX_BLOCK_LENGTH / 2 ? command : []));
  const prose = linesOf(entry).flatMap((text) => wrap(text, WIDTH));
  const first = fixes[0]?.command === commands[0] ? commands[0] : undefined;
  const repair = first ? folded("The command for the first fix", block("sh", [first])) : [];
  return [`**${severity}** ${span(code)}${place}`, "", ...block("text", prose), "", ...repair];
}

function folded(summary: string, lines: string[]): string[] {
  return [`<details><summary>${summary}</summary>`, "", ...lines, "", "</details>", ""];
}

export function markdown(report: Report): string[] {
  const { command, headline, tally, kubernetes, ignored, entries, rows = [] } = report;
  const verdict = !report.isComplete ? "bad input" : report.hasFailed ? "failed" : "passed";
  const remarks = [kubernetes && `Answered as Kubernetes ${kubernetes}.`, ignored > 0 && `${ignored} ignored.`];
  const lines = [
    `### fieldlens ${command}: ${verdict}`,
    "",
    [`${headline}. ${tally}.`, ...remarks].filter(Boolean).join(" "),
    "",
  ];
  let room = MAX_LENGTH;
  const add = (parts: string[][], noun: string, most = parts.length) => {
    let shown = 0;
    for (const part of parts.slice(0, most)) {
      const length = part.join("\n").length + 1;
      if (length > room) break;
      room -= length;
      lines.push(...part);
      shown++;
    }
    if (shown < parts.length) lines.push("", `… and ${count(parts.length - shown, `more ${noun}`)}.`);
    if (lines.at(-1) !== "") lines.push("");
  };
  const row = ({ name, remark }: { name: string; remark: string }) => `${span(name)}: ${remark}`;
  add(
    rows.map((one) => [`- ${row(one)}`]),
    "row",
    MAX_ROWS,
  );
  add(entries.map(section), "finding");
  add(
    rows.flatMap(({ name, diff }) =>
      diff ? [folded(`Changes to <code>${html(name)}</code>`, block("diff", diff.split("\n").slice(0, -1)))] : [],
    ),
    "diff",
  );
  return lines.slice(0, -1);
}

function html(text: string): string {
  return escapeControls(text.slice(0, 300)).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}
