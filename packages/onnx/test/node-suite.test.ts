import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cpu } from "@rlx/runtime-cpu";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { webgpu } from "../../runtime-webgpu/src/node.ts";
import { hasAdapter } from "../../runtime-webgpu/test/adapter.ts";
import { runNodeCase } from "./node-cases.ts";

const data = process.env.RLX_TEST_DATA;

// The exact answer is 0. The stored one is the rounding error of an f32 FFT, which is above ONNX's tolerance of 1e-7.
const STORED_NOISE = "y: element 101 of f32[1,10,10,2] is 0, not 1.9073486612342094e-7";
const KNOWN = ["test_dft_inverse", "test_dft_inverse_opset19"].map((name) => [name, STORED_NOISE]);

describe.skipIf(!data)("ONNX's node tests", () => {
  let folder;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "rlx-node-tests-"));
    execFileSync("tar", ["-xf", join(data, "onnx-node-tests.tar.xz"), "-C", folder, "--strip-components=1"]);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  async function problemsOn(device) {
    const names = readdirSync(folder);
    expect(names.length).toBeGreaterThan(1000);
    const problems = [];
    for (const name of names) problems.push([name, await runNodeCase(join(folder, name), device).catch(String)]);
    return problems.filter(([, problem]) => problem);
  }

  test.each([undefined, "wasm"])("pass on cpu({ target: %s })", async (target) => {
    expect(await problemsOn(cpu({ target }))).toEqual(KNOWN);
  });

  test.skipIf(!hasAdapter)("pass on WebGPU, but for those with f64", { timeout: 900_000 }, async () => {
    const device = await webgpu();
    const problems = await problemsOn(device);
    device.close();
    expect(problems.filter(([, problem]) => !problem.includes("has no f64"))).toEqual(KNOWN);
    expect(problems.length).toBeLessThan(40);
  });
});
