import { grad, Tensor } from "@rlx/tensor";
import { expect, test } from "vitest";
import * as nn from "../src/index.ts";
import { expectClose, recorded } from "./pytorch.ts";

const pytorch = await recorded("losses");
const weight = Tensor.from([0.5, 1, 2]);

const CASES = {
  mseLoss: [nn.mseLoss],
  l1Loss: [nn.l1Loss, { reduction: "sum" }],
  huberLoss: [nn.huberLoss, { delta: 1.5, reduction: "none" }],
  smoothL1Loss: [nn.smoothL1Loss, { beta: 1.5 }],
  binaryCrossEntropy: [nn.binaryCrossEntropy, { weight, reduction: "none" }],
  withLogits: [nn.binaryCrossEntropyWithLogits],
  withWeightedLogits: [nn.binaryCrossEntropyWithLogits, { weight, positiveWeight: weight }],
  klDiv: [nn.klDiv, { reduction: "batchMean" }],
  klDivOfLogs: [nn.klDiv, { reduction: "sum", logTarget: true }],
  crossEntropy: [nn.crossEntropy],
  crossEntropyWithGaps: [nn.crossEntropy],
  crossEntropyOfRows: [nn.crossEntropy, { ignoreIndex: 2, reduction: "none" }],
  smoothedCrossEntropy: [nn.crossEntropy, { weight, labelSmoothing: 0.2 }],
  softCrossEntropy: [nn.crossEntropy, { weight, labelSmoothing: 0.2 }],
  nllLoss: [nn.nllLoss, { weight }],
};

test.each(Object.keys(pytorch))("%s has PyTorch's value and gradient", (name) => {
  const [loss, options] = CASES[name];
  const { x, target, y, dx } = pytorch[name];
  expectClose(loss(x, target, options), y);
  expectClose(grad((x: Tensor) => loss(x, target, options).sum())(x), dx);
});

test("binaryCrossEntropy has the second derivative of its formula", () => {
  const loss = (p: Tensor) => nn.binaryCrossEntropy(p, Tensor.from(0.25));
  expect(grad(grad(loss))(Tensor.from(0.2)).item()).toBeCloseTo(0.25 / 0.2 ** 2 + 0.75 / 0.8 ** 2, 4);
});

test("a mean over many half-precision rows does not overflow", () => {
  const loss = nn.crossEntropy(Tensor.zeros([100_000, 2], "f16"), Tensor.zeros([100_000], "u8"));
  expect([loss.dtype, loss.item()]).toEqual(["f16", expect.closeTo(Math.LN2, 3)]);
});

const ones = Tensor.ones([2, 3]);

test.each([
  [/mseLoss: .* differ in shape/, () => nn.mseLoss(Tensor.ones([2, 1]), Tensor.ones([2]))],
  [/the target must be a tensor/, () => nn.crossEntropy(ones, [0, 1])],
  [/integer class ids of \[2\], got f32\[2\]/, () => nn.crossEntropy(ones, Tensor.from([0, 1]))],
  [/reduction must be one of/, () => nn.l1Loss(ones, ones, { reduction: "average" })],
  [/a weight for each class/, () => nn.crossEntropy(ones, ones, { weight: Tensor.ones([2]) })],
  [/class id 3 is out of range/, () => nn.crossEntropy(ones, Tensor.indexVec([0, 3])).item()],
])("refuses: %s", (message, act) => {
  expect(act).toThrow(message);
});
