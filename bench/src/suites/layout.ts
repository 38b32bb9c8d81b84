import { bothLayouts, type Case, define, f32, type Input } from "../case.ts";

export function transpose(input: Input, axes: number[]): Case {
  return define({
    family: "transpose",
    name: `${input.shape.join("x")} to ${axes.join("")}`,
    inputs: { x: input },
    rlx: ({ x }) => x.transpose(axes),
    onnx: ({ x }, g) => g.op("Transpose", [x], { perm: axes }),
    jax: ({ x }) => x.transpose(axes),
    tfjs: ({ x }, tf) => tf.transpose(x, axes),
  });
}

export function layoutCases(n: number): Case[] {
  const size = `${n}x${n}`;
  const matrix = f32(n, n);
  const [start, end] = [n / 4, (3 * n) / 4];
  const margins: [number, number][] = [
    [1, 2],
    [3, 4],
  ];
  const concat = (axis: number): Case =>
    define({
      family: "concat",
      name: `axis ${axis} ${size}`,
      inputs: { x: matrix, y: matrix },
      rlx: ({ x, y }, { cat }) => cat([x, y], axis),
      onnx: ({ x, y }, g) => g.op("Concat", [x, y], { axis }),
      jax: ({ x, y }, { numpy }) => numpy.concatenate([x, y], axis),
      tfjs: ({ x, y }, tf) => tf.concat([x, y], axis),
    });

  return [
    transpose(matrix, [1, 0]),
    transpose(f32(2, n / 4, 8, n / 4), [0, 2, 1, 3]),
    transpose(f32(1, 16, n / 4, n / 4), [0, 2, 3, 1]),
    ...bothLayouts(
      define({
        family: "slice",
        name: `centre ${size}`,
        inputs: { x: matrix },
        bytesRead: n * n,
        rlx: ({ x }) => x.slice([start, end], [start, end]),
        onnx: ({ x }, g) => g.op("Slice", [x, g.integers(start, start), g.integers(end, end)]),
        jax: ({ x }) => x.slice([start, end], [start, end]),
        tfjs: ({ x }, tf) => tf.slice(x, [start, start], [n / 2, n / 2]),
      }),
    ),
    define({
      family: "slice",
      name: `step 2 ${size}`,
      inputs: { x: matrix },
      bytesRead: 2 * n * n,
      rlx: ({ x }) => x.slice([0, n, 2], [0, n, 2]),
      onnx: ({ x }, g) => g.op("Slice", [x, g.integers(0, 0), g.integers(n, n), g.integers(0, 1), g.integers(2, 2)]),
      jax: ({ x }) => x.reshape([n / 2, 2, n / 2, 2]).slice([], 0, [], 0),
      tfjs: ({ x }, tf) => tf.stridedSlice(x, [0, 0], [n, n], [2, 2]),
    }),
    define({
      family: "slice",
      name: `flip ${size}`,
      inputs: { x: matrix },
      rlx: ({ x }) => x.flip([1]),
      onnx: ({ x }, g) => g.op("Slice", [x, g.integers(-1), g.integers(-n - 1), g.integers(1), g.integers(-1)]),
      jax: ({ x }, { numpy }) => numpy.flip(x, 1),
      tfjs: ({ x }, tf) => tf.reverse(x, 1),
    }),
    concat(0),
    ...bothLayouts(concat(1)),
    ...bothLayouts(
      define({
        family: "pad",
        name: `zeros ${size}`,
        inputs: { x: matrix },
        rlx: ({ x }) => x.pad(margins),
        onnx: ({ x }, g) => g.op("Pad", [x, g.integers(1, 3, 2, 4)]),
        jax: ({ x }, { numpy }) => numpy.pad(x, margins),
        tfjs: ({ x }, tf) => tf.pad(x, margins),
      }),
    ),
    define({
      family: "pad",
      name: `reflect ${size}`,
      inputs: { x: matrix },
      rlx: ({ x }) => x.pad(margins, "reflect"),
      onnx: ({ x }, g) => g.op("Pad", [x, g.integers(1, 3, 2, 4)], { mode: "reflect" }),
      tfjs: ({ x }, tf) => tf.mirrorPad(x, margins, "reflect"),
    }),
  ];
}
