import * as tf from "@tensorflow/tfjs-core";
import { expect, test } from "vitest";
import { departure } from "../src/closeness.ts";
import { corrected, rows, theirResult } from "../src/tfjs/checks.ts";
import { errata } from "../src/tfjs/errata.ts";

const UNREACHED = {
  "parts of its gradients": /Grad$|Backprop/,
  "strings, sparse tensors and boxes": /^(String|Sparse|NonMaxSuppression)/,
  "image ops that RLX lacks": /^(CropAndResize|RotateWithOffset|Transform|Dilation2D|LRN|MaxPoolWithArgmax)$/,
  "other ops that RLX lacks": /^(A(cos|sin|tan)h|SearchSorted|Unique|DenseBincount|BroadcastArgs|\w+To\w+ND)$/,
  "its own random stream": /^Multinomial$/,
  "never called, as tf.logicalXor is made of other kernels": /^LogicalXor$/,
};

test.each(Object.entries(errata))("in tfjs, %s", async (_, [draws, , theirs, right]) => {
  const answer = await theirResult(draws, theirs);
  expect(departure(answer, corrected(answer, right))).toMatch("differ");
});

test("the table reaches every kernel of tfjs-wasm that RLX has an op for", async () => {
  await tf.setBackend("wasm");
  const { kernelNames } = await tf.profile(async () => {
    for (const [draws, , theirs] of Object.values(rows)) await theirResult(draws, theirs);
  });
  const missed = tf
    .getKernelsForBackend("wasm")
    .map(({ kernelName }) => kernelName)
    .filter((name) => !kernelNames.includes(name) && !Object.values(UNREACHED).some((pattern) => pattern.test(name)));
  expect(missed).toEqual([]);
});
