import { expect, test } from "vitest";
import { webgpu } from "../src/node.ts";
import { describeOnGpu, sharedDevice } from "./adapter.ts";
import { type Build, expectAsOnCpu } from "./compare.ts";

const below = (end: number) => (_: number, random: () => number) => Math.floor(random() * end);
const smooth = (_: number, random: () => number) => 4 * random() - 2;

/** Each has the dispatches that show that it took the schedule which it names, and a tolerance unless it is exact. */
const CASES: Record<string, [dispatches: number, build: Build, tolerance?: number]> = {
  "a map in quads of each width": [
    1,
    (g, x) => g.where(x([6, 8], "bool"), g.cast(x([8], "i8"), "f16"), x([6, 1], "f16")),
  ],
  "kernels that each write some bytes of a word": [
    3,
    (g, x) => g.concat([x([5, 3], "u8"), x([5, 1], "u8"), x([5, 8], "u8")], 1),
  ],
  "a row for a whole workgroup": [1, (g, x) => g.softmax(x([3, 5000])), 1e-6],
  "short rows that share a workgroup": [1, (g, x) => g.layerNorm(x([37, 22])), 1e-5],
  "columns, four to a thread": [1, (g, x) => g.sum(x([70, 2052]), [0])],
  "columns of 64-bit integers": [1, (g, x) => g.max(x([300, 5], "i64"), [0])],
  "one long row, split": [4, (g, x) => g.sum(x([300_001]))],
  "a matrix times a vector": [1, (g, x) => g.matmul(x([33, 260]), x([260, 1]))],
  "a vector times a matrix": [1, (g, x) => g.relu(g.matmul(x([1, 100]), x([100, 36])))],
  "ragged tiles with an epilogue": [1, (g, x) => g.relu(g.add(g.matmul(x([3, 70, 37]), x([37, 45])), x([45])))],
  "both operands transposed": [1, (g, x) => g.matmul(g.transpose(x([40, 36])), g.transpose(x([68, 40])))],
  "a transposed result": [1, (g, x) => g.transpose(g.matmul(x([72, 20]), x([20, 12])))],
  "64 by 64 tiles": [1, (g, x) => g.matmul(x([700, 8]), x([8, 768]))],
  "a sum in blocks": [1, (g, x) => g.matmul(x([130, 4, 1100]), x([130, 1100, 4]))],
  "a split depth": [2, (g, x) => g.add(g.matmul(x([9, 3001], "f16"), x([3001, 12], "f16")), x([12], "f16"))],
  "a product that wraps": [1, (g, x) => g.matmul(x([20, 90], "i8"), x([90, 21], "i8"))],
  "a convolution with no copy of its patches": [
    1,
    (g, x) => g.conv2d(x([2, 5, 13, 11]), x([9, 5, 3, 3]), { stride: 2, bias: x([9]) }),
  ],
  "tiled attention, causal with a window and grouped heads": [
    1,
    (g, x) => g.attention(x([4, 70, 40]), x([2, 90, 40]), x([2, 90, 24]), { causal: true, window: 45 }),
    1e-5,
  ],
  "tiled attention with a mask, and a cache whose end holds NaN": [
    2,
    (g, x) => {
      const cache = (depth: number) => x([50, depth], "f32", (i, random) => (i < 37 * depth ? random() : NaN));
      const mask = x([9, 50], "bool", (i, random) => Number(i >= 50 && random() < 0.7));
      return g.attention(x([9, 5]), cache(5), cache(7), { mask, keyLength: x([], "i32", () => 37) });
    },
    1e-5,
  ],
  "decoding, with the keys split": [
    3,
    (g, x) =>
      g.attention(x([3, 2, 16]), x([3, 700, 16]), x([3, 700, 300]), {
        causal: true,
        keyLength: x([], "i32", () => 333),
      }),
    1e-5,
  ],
  "a running sum over several blocks": [3, (g, x) => g.cumsum(x([2, 5000]), 1)],
  "running sums down many columns": [1, (g, x) => g.cumsum(x([40, 1030], "i64"), 0)],
  "a stable sort of short rows with NaN": [
    1,
    (g, x) => g.argsort(x([21, 11], "f32", (i) => [NaN, -0, 0, i % 3, -Infinity][i % 5])),
  ],
  "a sort over several merges": [4, (g, x) => g.argsort(x([1500, 2], "i64"), 0, true)],
  "a scatter that adds in order": [
    6,
    (g, x) => g.scatterNd(x([7, 6]), x([600, 1], "i32", below(7)), x([600, 6], "f32", smooth), "add"),
  ],
  "a scatter of bytes in which the last write wins": [
    4,
    (g, x) => g.scatterElements(x([3, 41], "u8"), x([3, 99], "i64", below(41)), x([3, 99], "u8"), 1),
  ],
};

describeOnGpu("schedules", () => {
  const device = sharedDevice(() => webgpu());

  test.each(Object.entries(CASES))("%s", async (_, [dispatches, build, tolerance]) => {
    const before = device().statistics.dispatches;
    await expectAsOnCpu(device(), build, tolerance);
    expect(device().statistics.dispatches - before).toBe(dispatches);
  });

  test("new sizes need no new pipelines", async () => {
    const atSize = (n: number) => expectAsOnCpu(device(), (g, x) => g.sum(g.matmul(x([n, 24]), x([24, 40])), [1]));
    await atSize(40);
    const { pipelinesCompiled } = device().statistics;
    for (const n of [41, 77, 300]) await atSize(n);
    expect(device().statistics.pipelinesCompiled).toBe(pipelinesCompiled);
  });
});
