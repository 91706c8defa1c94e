// Writes block YAML, as people and templates do. Strings are quoted, so that none reads as another type.
import { isNested } from "../json.mjs";

const isBlock = (value) => isNested(value) && Object.keys(value).length > 0;

function lines(value) {
  if (!isBlock(value)) return [JSON.stringify(value)];
  if (Array.isArray(value)) return value.flatMap((item) => lines(item).map((line, n) => `${n ? " " : "-"} ${line}`));
  return Object.entries(value).flatMap(([key, inner]) =>
    isBlock(inner) ? [`${key}:`, ...lines(inner).map((line) => `  ${line}`)] : [`${key}: ${JSON.stringify(inner)}`],
  );
}

export const toYaml = (value) => `${lines(value).join("\n")}\n`;
