import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { lint } from "fieldlens";
import { SCHEMAS } from "./schemas.mjs";

test("lint says that the server refuses a list exactly when it does", () => {
  const isRefused = (definition) => lint(definition).some(({ message }) => message.includes("refuses the CRD"));
  assert.deepEqual(
    SCHEMAS.filter(([, definition]) => !isRefused(definition)).map(([name]) => name),
    readFileSync(new URL("accepted.txt", import.meta.url), "utf8")
      .trim()
      .split("\n"),
  );
});
