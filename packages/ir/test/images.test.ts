import { expect, test } from "vitest";
import { elementCount, shape } from "../src/index.ts";
import {
  counting,
  Dice,
  eager,
  expectClose,
  expectTensor,
  LoweredGraph,
  numbers,
  positions,
  reader,
  tensor,
  total,
  upTo,
} from "./harness.ts";

const COUNTS = [1, 2, 3] as const;

/** A random window, and the sizes of an input that it fits. */
function geometry(dice: Dice, count: number, mostPadding: (span: number) => number) {
  const most = count === 3 ? 2 : 3;
  const [kernel, stride, dilation] = [dice.list(count, 1, most), dice.list(count, 1, most), dice.list(count, 1, 2)];
  const spans = kernel.map((size, n) => (size - 1) * dilation[n]! + 1);
  const padding = spans.map((span) => dice.list(2, 0, mostPadding(span)) as [number, number]);
  const sizes = spans.map((span) => span + dice.between(0, most));
  const slack = sizes.map((size, n) => size + total(padding[n]!) - spans[n]!);
  return {
    kernel,
    sizes,
    options: { stride, dilation, padding },
    places: slack.map((room, n) => Math.floor(room / stride[n]!) + 1),
    unused: slack.map((room, n) => room % stride[n]!),
    /** The input position under each tap of the window at `place`, for the taps that are not on padding. */
    taps: (place: number[]) =>
      positions(kernel)
        .map((tap) => ({ tap, source: tap.map((k, n) => place[n]! * stride[n]! + k * dilation[n]! - padding[n]![0]) }))
        .filter(({ source }) => source.every((index, n) => index >= 0 && index < sizes[n]!)),
  };
}

test.each(COUNTS)("conv%id and its transpose match a loop over every product", (count) => {
  const dice = new Dice(count);
  for (const _ of upTo(90 / count ** 2)) {
    const { kernel, sizes, options, places, unused, taps } = geometry(dice, count, () => 4 - count);
    const [groups, inputs, outputs] = dice.list(3, 1, 2) as [number, number, number];
    const [xSizes, ySizes] = [
      [2, groups * inputs, ...sizes],
      [2, groups * outputs, ...places],
    ];
    const [x, y, weight] = [
      dice.floats(xSizes),
      dice.floats(ySizes),
      dice.floats([groups * outputs, inputs, ...kernel]),
    ];
    const [forwardBias, backwardBias] = [dice.floats([groups * outputs]), dice.floats([groups * inputs])];

    const [xs, ys, weightAt, offsetInX] = [numbers(x), numbers(y), reader(weight), reader(counting(xSizes))];
    const forward = positions(ySizes).map(([, output]) => numbers(forwardBias)[output!]!);
    const backward = positions(xSizes).map(([, input]) => numbers(backwardBias)[input!]!);
    for (const [n, [batch = 0, output = 0, ...place]] of positions(ySizes).entries()) {
      for (const { tap, source } of taps(place)) {
        for (const input of upTo(inputs)) {
          const offset = offsetInX(batch, Math.floor(output / outputs) * inputs + input, ...source);
          forward[n]! += xs[offset]! * weightAt(output, input, ...tap);
          backward[offset]! += ys[n]! * weightAt(output, input, ...tap);
        }
      }
    }

    const convolved = eager[`conv${count}d`](x, weight, { ...options, groups, bias: forwardBias });
    expect(convolved.shape.dims).toEqual(ySizes);
    expectClose(convolved, forward);
    const transposed = eager[`convTranspose${count}d`](y, weight, {
      ...options,
      groups,
      bias: backwardBias,
      outputPadding: unused,
    });
    expect(transposed.shape.dims).toEqual(xSizes);
    expectClose(transposed, backward);
  }
});

test.each(COUNTS)("pooling in %i dimensions matches a loop over windows", (count) => {
  const dice = new Dice(10 + count);
  for (const _ of upTo(15)) {
    const { kernel, sizes, options, places, taps } = geometry(dice, count, (span) => span >> 1);
    const x = dice.floats([1, 2, ...sizes]);
    const at = reader(x);
    const windows = positions([2, ...places]).map(([channel = 0, ...place]) =>
      taps(place).map(({ source }) => at(0, channel, ...source)),
    );
    expectTensor(
      eager[`maxPool${count}d`](x, kernel, options),
      [1, 2, ...places],
      windows.map((w) => Math.max(...w)),
    );
    expectClose(
      eager[`avgPool${count}d`](x, kernel, options),
      windows.map((w) => total(w) / elementCount(kernel)),
    );
    expectClose(
      eager[`avgPool${count}d`](x, kernel, { ...options, countPadding: false }),
      windows.map((w) => total(w) / w.length),
    );
  }
});

test("the batch axis may be left out, the stride of a pool is its size, and padding may be named", () => {
  expectTensor(eager.maxPool1d(tensor([-5, -3, -4, -8, -1], [1, 5], "i8"), 2), [1, 2], [-3, -4]);
  expectTensor(
    eager.conv1d(tensor([1, 2, 3], [1, 3]), tensor([1, 10], [1, 1, 2]), { padding: "same" }),
    [1, 3],
    [21, 32, 3],
  );
});

test("a convolution is one matmul, a depthwise one has none, and a transposed one multiplies no inserted zeros", () => {
  const products = (kind: "conv2d" | "convTranspose2d", weight: number[], options: object) => {
    const g = new LoweredGraph();
    g[kind](g.input("x", shape([1, 4, 8, 8])), g.param("w", shape(weight)), options);
    return g.nodes
      .filter(({ op }) => op.kind === "matmul")
      .map(({ inputs }) => inputs.map((input) => input.shape.dims));
  };
  expect(products("conv2d", [6, 4, 3, 3], {})).toEqual([
    [
      [1, 1, 36, 36],
      [1, 36, 6],
    ],
  ]);
  expect(products("conv2d", [4, 1, 3, 3], { groups: 4 })).toEqual([]);
  expect(products("convTranspose2d", [4, 6, 2, 2], { stride: 2 })).toEqual([
    [
      [1, 1, 64, 4],
      [1, 4, 24],
    ],
  ]);
});

test("nearest resize takes the element that a position falls in", () => {
  expectTensor(eager.resize(counting([2, 2]), [2, 4]), [2, 4], [0, 0, 1, 1, 2, 2, 3, 3]);
  expectTensor(eager.resize(counting([3]), [5]), [5], [0, 0, 1, 1, 2]);
  expectTensor(eager.resize(counting([5], "u8"), [2]), [2], [0, 2]);
});

test("linear resize reproduces a plane between the outermost centres", () => {
  const plane = (steps: number[]) => steps.flatMap((row) => steps.map((column) => 2 * row + column));
  const x = counting([2, 2], "f64");
  expectClose(eager.resize(x, [4, 4], { mode: "linear" }), plane([0, 0.25, 0.75, 1]));
  expectClose(eager.resize(x, [4, 4], { mode: "linear", alignCorners: true }), plane([0, 1 / 3, 2 / 3, 1]));
  expectClose(eager.resize(counting([4]), [1], { mode: "linear" }), [1.5]);
  expectClose(eager.resize(counting([4]), [1], { mode: "linear", alignCorners: true }), [0]);
});
