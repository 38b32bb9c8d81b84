import { Graph, shape, toDot } from "@rlx/ir";
import { describe, expect, test } from "vitest";
import { compile, reference } from "../src/index.ts";

const device = { ...reference(), capabilities: { ...reference().capabilities, composites: ["attention"] } };

/** The plan of a graph whose inputs have these dims. */
function planOf(inputs, build) {
  const g = new Graph("test");
  const values = inputs.map((dims, i) => g.input(`x${i}`, Array.isArray(dims) ? shape(dims) : dims));
  g.setOutputs([build(g, ...values)].flat());
  return compile(g, device).plan;
}

const familiesOf = (inputs, build) => planOf(inputs, build).kernels.map(({ family }) => family);

function softmaxByHand(g, x, axis) {
  const weights = g.exp(g.sub(x, g.max(x, [axis], true)));
  return g.div(weights, g.sum(weights, [axis], true));
}

function layerNormByHand(g, x) {
  const centred = g.sub(x, g.mean(x, [-1], true));
  const variance = g.mean(g.mul(centred, centred), [-1], true);
  return g.div(centred, g.sqrt(g.add(variance, g.constant(1e-5))));
}

describe.each([
  ["fixed", 6],
  ["symbolic", "n"],
])("with %s sizes", (_, n) => {
  test("a bias, an activation and a scale fuse into the matmul", () => {
    const { kernels } = planOf([[n, 4], [4, 3], [3]], (g, x, w, b) =>
      g.mul(g.gelu(g.add(g.matmul(x, w), b)), g.constant(2)),
    );
    expect(kernels.map(({ family, fused }) => [family, fused])).toEqual([
      ["contraction", ["matmul", "add", "gelu", "mul"]],
    ]);
  });

  test.each([0, 1, 2])("a softmax along axis %i, written by hand, is one kernel", (axis) => {
    expect(familiesOf([[n, 5, 7]], (g, x) => softmaxByHand(g, x, axis))).toEqual(["row"]);
  });

  test("a layer norm written by hand is one kernel", () => {
    expect(familiesOf([[2, n, 7]], layerNormByHand)).toEqual(["row"]);
  });

  test("views cost no kernel, even a reshape that merges transposed axes", () => {
    const build = (g, x) => g.exp(g.reverse(g.reshape(g.transpose(x, [1, 0, 2]), [-1, 4]), [1]));
    expect(familiesOf([[n, 3, 4]], build)).toEqual(["map"]);
  });

  test("attention reads its heads from one projection, and the next matmul reads its result in place", () => {
    const families = familiesOf(
      [
        [n, 16],
        [16, 48],
        [16, 16],
      ],
      (g, x, qkv, out) => {
        const heads = g
          .split(g.matmul(x, qkv), [16, 16, 16], 1)
          .map((part) => g.swapAxes(g.reshape(part, [n, 2, 8]), 0, 1));
        const mixed = g.attention(...heads, { causal: true });
        return g.add(x, g.matmul(g.reshape(g.swapAxes(mixed, 0, 1), [n, 16]), out));
      },
    );
    expect(families).toEqual(["contraction", "attention", "contraction"]);
  });

  test("a residual sum stays with its matmul rather than with the norm after it", () => {
    const { kernels } = planOf(
      [
        [n, 8],
        [8, 8],
      ],
      (g, x, w) => g.rmsNorm(g.add(x, g.matmul(x, w))),
    );
    expect(kernels.map(({ fused }) => fused)).toEqual([["matmul", "add"], ["rmsNorm"]]);
  });

  test("a value that is also an output is stored on the way", () => {
    const { kernels } = planOf(
      [
        [n, 8],
        [8, 8],
      ],
      (g, x, w) => {
        const hidden = g.matmul(x, w);
        return [hidden, g.tanh(hidden)];
      },
    );
    expect(kernels.map(({ stores }) => stores.length)).toEqual([2]);
  });

  test("a gather fuses with the maths around it", () => {
    const build = (g, table, ids, bias) => g.add(g.gather(table, ids, 0), bias);
    expect(familiesOf([[50, 8], shape([n], "i64"), [8]], build)).toEqual(["map"]);
  });
});

test("a reshape that no split of axes can follow is copied once", () => {
  const build = (g, x) => g.exp(g.transpose(g.reshape(g.transpose(x, [1, 0]), [4, 6]), [1, 0]));
  expect(familiesOf([[4, 6]], build)).toEqual(["map", "map"]);
});

test("costly maths is not repeated for each row that it is broadcast to", () => {
  expect(familiesOf([[100, 8], [8]], (g, x, b) => g.add(x, g.exp(b)))).toEqual(["map", "map"]);
});

test("constants are folded, repeats are merged and dead code is dropped", () => {
  const { kernels } = planOf([[4]], (g, x) => {
    g.tanh(x);
    const table = g.exp(g.constant({ dtype: "f32", shape: [4], data: Float32Array.of(1, 2, 3, 4) }));
    return g.add(g.mul(g.sin(x), g.sin(x)), g.mul(table, g.add(g.constant(1), g.constant(2))));
  });
  const ops = kernels.flatMap(({ terms }) => terms.flatMap((term) => (term.kind === "apply" ? [term.op.kind] : [])));
  expect(ops).toEqual(["sin", "mul", "add"]);
});

test("a chain of 20,000 ops is planned without recursion, in kernels of bounded size", () => {
  const { kernels } = planOf([[4]], (g, x) => Array.from({ length: 20_000 }).reduce((value) => g.sin(value), x));
  expect(kernels.length).toBeLessThan(100);
  expect(Math.max(...kernels.map(({ terms }) => terms.length))).toBeLessThan(400);
});

test("temporaries that are never live together share memory", () => {
  const plan = planOf([[16, 16]], (g, x) => Array.from({ length: 9 }).reduce((value) => g.matmul(value, x), x));
  expect(String(plan)).toMatch(/^plan test: 9 kernels, 2048 bytes of temporaries, 1024 bytes of results\n/);
});

test("a plan prints and draws what each kernel fused", () => {
  const plan = planOf(
    [
      [2, 4],
      [4, 3],
    ],
    (g, x, w) => g.softmax(g.relu(g.matmul(x, w))),
  );
  expect(String(plan).split("\n").slice(1)).toEqual([
    "  0  contraction  [2, 3 | 4]  matmul, relu  -> %3: f32[2, 3]",
    "  1  row          [2 | 3]     softmax  -> out0: f32[2, 3]",
  ]);
  expect(toDot(plan).match(/->/g)).toHaveLength(4);
});
