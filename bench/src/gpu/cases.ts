import { type Case, f32 } from "../case.ts";
import { blockCases } from "../suites/block.ts";
import { product } from "../suites/products.ts";
import { trainingCases } from "../suites/training.ts";

/** A software adapter would take minutes over one product of the larger size. */
export function gpuCases(isSoftware: boolean): Case[] {
  const side = isSoftware ? 512 : 4096;
  const cases = [...blockCases(), ...trainingCases(), product("square", f32(side, side), f32(side, side))];
  return cases.map((benchmark) => ({ ...benchmark, forms: ["jit"] }));
}
