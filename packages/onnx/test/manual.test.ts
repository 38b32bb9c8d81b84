import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { supportedOperators } from "../src/index.ts";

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
