import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blocksOf } from "./pages.ts";

const blocks = blocksOf("docs/writing-a-backend.md");
const [backend, suite] = ["ts", "ts vitest"].map((wanted) => blocks.find(({ label }) => label === wanted).code);

test("the minimal backend is under 200 lines, and runs kernels rather than the graph", () => {
  expect(backend.split("\n").length).toBeLessThan(200);
  expect(backend).toContain("plan.kernels");
  expect(backend).not.toMatch(/reference|interpret|evaluate|plan\.source/);
});

// Importing the page's test file declares the conformance suite here.
const folder = mkdtempSync(join(tmpdir(), "rlx-backend-"));
try {
  writeFileSync(join(folder, "minimal.ts"), backend);
  writeFileSync(join(folder, "suite.ts"), suite);
  await import(join(folder, "suite.ts"));
} finally {
  rmSync(folder, { recursive: true });
}
