import { print, verify } from "@rlx/ir";
import { expect, test } from "vitest";
import { randomTrial } from "../src/index.ts";

// The last two divide a scalar by a constant within a chain of maps, which must keep its rank.
test.each([0, 1, 2834, 13167])("seed %i always stands for the same valid graph", (seed) => {
  const { graph } = randomTrial(seed);
  verify(graph);
  expect(print(randomTrial(seed).graph)).toBe(print(graph));
});
