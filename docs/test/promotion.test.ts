import { readFileSync } from "node:fs";
import { DTYPES } from "@rlx/ir";
import { promoteTypes } from "@rlx/tensor";
import { expect, test } from "vitest";

test("the manual's promotion table is the product's", () => {
  const rows = DTYPES.map((a) => `| **${a}** | ${DTYPES.map((b) => promoteTypes(a, b)).join(" | ")} |`);
  const page = readFileSync(new URL("../tensors.md", import.meta.url), "utf8");
  expect(page).toContain(`| | ${DTYPES.join(" | ")} |`);
  expect(page).toContain(rows.join("\n"));
});
