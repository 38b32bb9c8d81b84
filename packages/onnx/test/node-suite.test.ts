import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cpu } from "@rlx/runtime-cpu";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runNodeCase } from "./node-cases.ts";

const data = process.env.RLX_TEST_DATA;

// The exact answer is 0. The stored one is the rounding error of an f32 FFT, which is above ONNX's tolerance of 1e-7.
const STORED_NOISE = "y: element 101 of f32[1,10,10,2] is 0, not 1.9073486612342094e-7";

describe.skipIf(!data)("ONNX's node tests", () => {
  let folder;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "rlx-node-tests-"));
    execFileSync("tar", ["-xf", join(data, "onnx-node-tests.tar.xz"), "-C", folder, "--strip-components=1"]);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each([undefined, "wasm"])("pass on cpu({ target: %s })", async (target) => {
    const device = cpu({ target });
    const names = readdirSync(folder);
    expect(names.length).toBeGreaterThan(1000);
    const problems = {};
    for (const name of names) problems[name] = await runNodeCase(join(folder, name), device).catch(String);
    expect(problems).toEqual({ test_dft_inverse: STORED_NOISE, test_dft_inverse_opset19: STORED_NOISE });
  });
});
