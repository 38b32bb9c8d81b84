import { describe, expect, test } from "vitest";
import { applyOp, applyOpAll, customOp, jit, ShapeError, Tensor } from "../src/index.ts";
import { useWatchedDevice } from "./devices.ts";

const device = useWatchedDevice();
const flat = (tensor: Tensor): number[] => Array.from(tensor.dataSync() as Float32Array, Number);
const counting = (...shape: number[]): Tensor => Tensor.arange(shape.reduce((a, b) => a * b)).reshape(shape);

describe("slice", () => {
  /** Python's rule, by stepping. */
  function pythonSlice(size: number, start: number | null, end: number | null, step: number): number[] {
    const place = (bound: number): number => (bound < 0 ? bound + size : bound);
    const indices = step > 0 ? [...Array(size).keys()] : [...Array(size).keys()].reverse();
    return indices
      .filter((i) => start === null || (i - place(start)) * step >= 0)
      .filter((i) => end === null || (place(end) - i) * step > 0)
      .filter((_, n) => n % step === 0);
  }

  test("ranges have NumPy's meaning", () => {
    const bounds = [null, -7, -4, -1, 0, 2, 4, 7];
    for (const size of [0, 4]) {
      const x = Tensor.from([...Array(size).keys()]);
      for (const step of [1, 3, -1, -2]) {
        for (const start of bounds) {
          for (const end of bounds) {
            expect(flat(x.slice([start, end, step])), `${start}:${end}:${step}`).toEqual(
              pythonSlice(size, start, end, step),
            );
          }
        }
      }
    }
  });

  test("an index drops its axis, and null and missing specs keep theirs", () => {
    const picked = counting(2, 3, 2).slice(null, -1);
    expect([picked.shape, flat(picked)]).toEqual([
      [2, 2],
      [4, 5, 10, 11],
    ]);
  });

  test.each([[[2]], [[0.5]], [[[0, 1, 0]]], [[[0.5, 1]]], [["1"]], [[[0, "1"]]], [[null, null]]])(
    "%j is refused",
    (specs) => {
      expect(() => counting(2).slice(...(specs as never[]))).toThrow(/^slice: /);
    },
  );
});

describe("selection by data", () => {
  const x = Tensor.from([
    [0, 5, NaN],
    [-0, 0, 7],
  ]);

  test("nonzero lists coordinates in row-major order", () => {
    expect([x.nonzero().dtype, x.nonzero().toArray()]).toEqual([
      "i64",
      [
        [0, 1],
        [0, 2],
        [1, 2],
      ],
    ]);
    const edges = [Tensor.zeros([2, 2]), Tensor.zeros([0, 3]), Tensor.from(1), Tensor.from(0)];
    expect(edges.map((edge) => [edge.nonzero().shape, flat(edge.nonzero())])).toEqual([
      [[0, 2], []],
      [[0, 2], []],
      [[1, 0], []],
      [[0, 0], []],
    ]);
  });

  test("a mask selects elements or slices", () => {
    expect(x.maskedSelect(x.gt(1)).toArray()).toEqual([5, 7]);
    expect(x.maskedSelect(Tensor.from([false, true, false])).toArray()).toEqual([5, 0]);
    expect(x.compress(Tensor.from([false, true])).toArray()).toEqual([[-0, 0, 7]]);
    expect(x.compress(Tensor.zeros([3], "bool"), -1).toArray()).toEqual([[], []]);
    expect(() => x.maskedSelect(x)).toThrow(/must be bool/);
    expect(() => x.compress(Tensor.from([true]))).toThrow(ShapeError);
  });
});

test("a cache is written and read at offsets that change without a new trace", () => {
  const step = jit((cache: Tensor, value: Tensor, at: Tensor) => {
    const written = cache.updateSlice(value, 0, at);
    const mean = Tensor.zeros([1, 1]).attention(written, written, { keyLength: at.add(1) });
    return { cache: written, mean, latest: written.narrow(0, at, 1) };
  });
  let cache = Tensor.from([[9], [9], [9]]);
  for (const [i, mean] of [2, 3, 4].entries()) {
    const result = step(cache, Tensor.from([[2 * i + 2]]), Tensor.from(i, [], "i32"));
    expect(result.mean.item()).toBeCloseTo(mean);
    expect(result.latest.item()).toBe(2 * i + 2);
    cache = result.cache;
  }
  expect(device().prepared).toHaveLength(1);
  expect(() => cache.updateSlice(cache, 0, 1)).toThrow(/^updateSlice: .*out of range/);
});

test("sizes and axes that come as separate arguments are refused", () => {
  const x = counting(2, 2, 2);
  for (const method of ["reshape", "transpose", "tile", "broadcastTo"] as const) {
    expect(() => Reflect.apply(x[method], x, [0, 1])).toThrow(`${method}: expected one list`);
  }
});

test("pad has modes", () => {
  const padded = (["reflect", "edge", "wrap"] as const).map((mode) => flat(counting(3).pad([[2, 1]], mode)));
  expect(padded).toEqual([
    [2, 1, 0, 1, 2, 1],
    [0, 0, 0, 1, 2, 2],
    [1, 2, 0, 1, 2, 0],
  ]);
});

test("order has options, and scatter takes a scalar", () => {
  const x = Tensor.from([2, 3, 1]);
  expect([x.sort(0, { descending: true }), x.argsort(0, { descending: true })].map(flat)).toEqual([
    [3, 2, 1],
    [1, 0, 2],
  ]);
  expect(flat(x.topk(2, 0, { largest: false }).indices)).toEqual([2, 0]);
  expect(flat(x.scatterElements(Tensor.indexVec([0, 0, -1]), 10, 0, "add"))).toEqual([22, 3, 11]);
});

test.each([1, 2, 3] as const)("convolution and pooling in %i dimensions", (n) => {
  const along = (...values: number[]): Tensor => Tensor.from(values, [1, 1, ...Array(n - 1).fill(1), values.length]);
  const [x, w, window] = [along(1, 2, 3, 4), along(1, 10), [...Array(n - 1).fill(1), 2]];
  expect(flat(x[`conv${n}d`](w, { bias: Tensor.fromF64([0.5]) }))).toEqual([21.5, 32.5, 43.5]);
  expect(flat(x[`convTranspose${n}d`](w, { stride: 2 }))).toEqual([1, 10, 2, 20, 3, 30, 4, 40]);
  expect(flat(x[`maxPool${n}d`](window))).toEqual([2, 4]);
  expect(flat(x.cast("u8")[`avgPool${n}d`](window, { stride: 1 }))).toEqual([1.5, 2.5, 3.5]);
});

test("resize", () => {
  const x = Tensor.from(Uint8Array.of(0, 2));
  expect([x.resize([4]), x.resize([4], { mode: "linear" })].map(flat)).toEqual([
    [0, 0, 2, 2],
    [0, 0.5, 1.5, 2],
  ]);
});

test.each([
  ["elu", (x: number) => (x > 0 ? x : Math.expm1(x))],
  ["leakyRelu", (x: number) => (x > 0 ? x : 0.01 * x)],
  ["hardSigmoid", (x: number) => Math.min(Math.max(x + 3, 0), 6) / 6],
  ["hardSwish", (x: number) => (x * Math.min(Math.max(x + 3, 0), 6)) / 6],
  ["mish", (x: number) => x * Math.tanh(Math.log1p(Math.exp(x)))],
  ["stopGradient", (x: number) => x],
] as const)("%s", (method, expected) => {
  const xs = [-4, -1, 0.5, 4];
  expect(flat(Tensor.fromF64(xs)[method]())).toEqual(xs.map((x) => expect.closeTo(expected(x), 10)));
});

test("custom ops apply to tensors, eagerly and under jit", () => {
  const scaleBy = (factor: number) =>
    customOp({ name: "scale", infer: ([x]) => x, decompose: (g, [x]) => g.mul(x, g.like(x, factor)) });
  const both = customOp({ name: "both", infer: ([x]) => [x, x], decompose: (g, [x]) => [g.neg(x), g.square(x)] });
  const fn = (x: Tensor): Tensor[] => [applyOp(scaleBy(2), [x]), applyOp(scaleBy(3), [x]), ...applyOpAll(both, [x])];
  for (const run of [fn, jit(fn)]) expect(run(Tensor.from(5)).map((y) => y.item())).toEqual([10, 15, -5, 25]);
});
