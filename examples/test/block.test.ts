import { availableTargets } from "@rlx/runtime-cpu";
import { expect, test } from "vitest";
import { runExample } from "./run-example.ts";

test("the block example shows a plan, accounts for every target, and ends by itself", () => {
  const { status, stdout, stderr } = runExample("block");
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout).toMatch(/plan block: \d+ kernels/);
  for (const target of ["avx512", "avx2", "wasm"] as const) {
    const isOn = availableTargets().includes(target);
    expect(stdout).toMatch(new RegExp(isOn ? `${target} +\\d+ ms +[\\d.]+ ms` : `${target} is off: `));
  }
  const difference = /differ by at most (\S+)\./.exec(stdout)?.[1];
  if (availableTargets().length > 1) expect(Number(difference)).toBeLessThan(1e-4);
});
