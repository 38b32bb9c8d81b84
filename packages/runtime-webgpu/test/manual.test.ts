import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { format } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { blocksOf } from "../../../docs/test/pages.ts";
import { dawnGpu, describeOnGpu } from "./adapter.ts";

// The package's name stands for its browser entry here, so the examples test that too.
describeOnGpu("docs/webgpu.md", () => {
  test.each(blocksOf("docs/webgpu.md").filter(({ label }) => label === "ts webgpu"))("line $line", async ({ code }) => {
    const folder = mkdtempSync(join(tmpdir(), "rlx-example-"));
    const log = vi.spyOn(console, "log").mockImplementation(() => {});
    vi.stubGlobal("navigator", { gpu: await dawnGpu() });
    onTestFinished(() => {
      log.mockRestore();
      vi.unstubAllGlobals();
      rmSync(folder, { recursive: true });
    });
    writeFileSync(join(folder, "example.ts"), code);
    await import(join(folder, "example.ts"));
    const promised = [...code.matchAll(/^console\.log.*\/\/ (.*)$/gm)].map(([, text]) => text);
    expect(log.mock.calls.map((values) => format(...values))).toEqual(promised);
  });
});
