import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { format } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { blocksOf } from "../../../docs/test/pages.ts";
import { supportedOperators } from "../src/index.ts";
import { floats, graph, model, node } from "./build.ts";

const PAGE = new URL("../../../docs/onnx.md", import.meta.url);
const HEADER = "| Operator | Attributes | Notes |\n| --- | --- | --- |\n";

// `vitest run packages/onnx/test/manual --update` rewrites the table.
test("the manual's table of operators is current", async () => {
  const rows = supportedOperators().map(
    ({ name, attributes, note = "" }) => `| ${name} | ${attributes.join(", ")} | ${note} |\n`,
  );
  const [prose] = readFileSync(PAGE, "utf8").split(HEADER);
  await expect(prose + HEADER + rows.join("")).toMatchFileSnapshot("../../../docs/onnx.md");
});

/** The model that the page describes, as PyTorch would export it. */
const classifier = model(
  graph(
    ["x f32[batch, 8]"],
    [
      node("h = Gemm x, hidden.weight, hidden.bias", { transB: 1 }),
      "r = Relu h",
      node("logits = Gemm r, head.weight, head.bias", { transB: 1 }),
    ],
    ["logits f32[batch, 8]"],
    {
      "hidden.weight": floats(64, 8).mul(0.3),
      "hidden.bias": floats(64).mul(0.1),
      "head.weight": floats(8, 64).mul(0.1),
      "head.bias": floats(8).mul(0.1),
    },
  ),
);

test.each(blocksOf("docs/onnx.md").filter(({ label }) => label === "ts onnx"))(
  "the example on line $line runs",
  async ({ code }) => {
    const [home, folder] = [process.cwd(), mkdtempSync(join(tmpdir(), "rlx-example-"))];
    const log = vi.spyOn(console, "log").mockImplementation(() => {});
    process.chdir(folder);
    onTestFinished(() => {
      log.mockRestore();
      process.chdir(home);
      rmSync(folder, { recursive: true });
    });
    writeFileSync("classifier.onnx", classifier);
    writeFileSync("example.ts", code);
    await import(join(folder, "example.ts"));
    const promised = [...code.matchAll(/^console\.log.*\/\/ (.*)$/gm)].map(([, text]) => text);
    expect(log.mock.calls.map((values) => format(...values))).toEqual(promised);
  },
);
