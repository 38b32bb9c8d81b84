import { bothLayouts, type Case, define, f32, type Input, indices } from "../case.ts";

function topK(input: Input, k: number): Case {
  return define({
    family: "top-k",
    name: `${k} of ${input.shape.join("x")}`,
    inputs: { x: input },
    rlx: ({ x }) => x.topk(k).values,
    onnx: ({ x }, g) => g.opAll("TopK", [x, g.integers(k)], {}, 2)[0]!,
    jax: ({ x }, { lax }) => lax.topK(x, k)[0],
    tfjs: ({ x }, tf) => tf.topk(x, k).values,
  });
}

/** ONNX and tfjs sort by taking the top of everything. */
function sort(input: Input): Case {
  const length = input.shape.at(-1)!;
  return define({
    family: "sort",
    name: input.shape.join("x"),
    inputs: { x: input },
    rlx: ({ x }) => x.sort(),
    onnx: ({ x }, g) => g.opAll("TopK", [x, g.integers(length)], { largest: 0 }, 2)[0]!,
    jax: ({ x }, { numpy }) => numpy.sort(x),
    tfjs: ({ x }, tf) => tf.reverse(tf.topk(x, length).values, -1),
  });
}

export function indexingCases(n: number): Case[] {
  const size = `${n}x${n}`;
  const matrix = f32(n, n);
  const gather = (axis: number): Case =>
    define({
      family: "gather",
      name: `${axis === 0 ? "rows" : "columns"} ${size}`,
      inputs: { x: matrix, at: indices(n, n) },
      rlx: ({ x, at }) => x.gather(at, axis),
      onnx: ({ x, at }, g) => g.op("Gather", [x, at], { axis }),
      jax: ({ x, at }, { numpy }) => numpy.take(x, at, axis),
      tfjs: ({ x, at }, tf) => tf.gather(x, at, axis),
    });
  const rowUpdates = { x: matrix, at: { ...indices(n, n / 2, 1), distinct: true }, updates: f32(n / 2, n) };

  return [
    ...bothLayouts(gather(0)),
    gather(1),
    define({
      family: "gather",
      name: `elements ${size}`,
      inputs: { x: matrix, at: indices(n, n, n) },
      rlx: ({ x, at }) => x.gatherElements(at, 1),
      onnx: ({ x, at }, g) => g.op("GatherElements", [x, at], { axis: 1 }),
      jax: ({ x, at }, { numpy }) => numpy.takeAlongAxis(x, at, 1),
      tfjs: ({ x, at }, tf) => tf.gather(x, at, 1, 1),
    }),
    ...bothLayouts(
      define({
        family: "scatter",
        name: `rows ${size}`,
        inputs: rowUpdates,
        rlx: ({ x, at, updates }) => x.scatterNd(at, updates),
        onnx: ({ x, at, updates }, g) => g.op("ScatterND", [x, g.cast(at, "i64"), updates]),
        tfjs: ({ x, at, updates }, tf) => tf.tensorScatterUpdate(x, at, updates),
      }),
    ),
    define({
      family: "scatter",
      name: `add rows ${size}`,
      inputs: rowUpdates,
      rlx: ({ x, at, updates }) => x.scatterNd(at, updates, "add"),
      onnx: ({ x, at, updates }, g) => g.op("ScatterND", [x, g.cast(at, "i64"), updates], { reduction: "add" }),
      tfjs: ({ x, at, updates }, tf) => tf.add(x, tf.scatterND(at, updates, [n, n])),
    }),
    define({
      family: "scatter",
      name: `add elements ${size}`,
      inputs: { x: matrix, at: indices(n, n, n), updates: matrix },
      rlx: ({ x, at, updates }) => x.scatterElements(at, updates, 1, "add"),
      onnx: ({ x, at, updates }, g) => g.op("ScatterElements", [x, at, updates], { axis: 1, reduction: "add" }),
    }),
    ...bothLayouts(topK(f32(n / 4, n), 8)),
    topK(f32(64 * n), 50),
    ...bothLayouts(sort(f32(n / 8, n))),
    sort(f32(64 * n)),
  ];
}
