import { expect, test } from "vitest";
import { runExample } from "./run-example.ts";

test("the conv net learns to tell new images apart", () => {
  const { status, stdout, stderr } = runExample("conv-net", "--steps", "120");
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(Number(/([\d.]+)% right/.exec(stdout)?.[1])).toBeGreaterThan(90);
});
