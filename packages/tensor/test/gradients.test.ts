import { type Graph, subgraphsOf } from "@rlx/ir";
import { reference } from "@rlx/runtime";
import { cpu } from "@rlx/runtime-cpu";
import { beforeEach, describe, expect, test } from "vitest";
import { grad, graph, jit, jvp, setDefaultDevice, Tensor, treeLeaves, valueAndGrad, where } from "../src/index.ts";
import { expectClose } from "./closeness.ts";

const ids = (...values: number[]) => Tensor.indexVec(values);
const SATURATED = [-1000, 0, 1000];

type Corner = [fn: (...xs: Tensor[]) => Tensor, inputs: unknown[], gradients: number[][]];

// The gradients of each result's sum, from PyTorch 2.10.
const CORNERS: Record<string, Corner> = {
  "ties in max": [
    (x) => x.max(1),
    [
      [
        [1, 3, 3],
        [2, 2, 2],
      ],
    ],
    [[0, 0.5, 0.5, 1 / 3, 1 / 3, 1 / 3]],
  ],
  "NaN in max": [(x) => x.max(), [[1, NaN, NaN]], [[0, 0.5, 0.5]]],
  "ties in maximum": [
    (a, b) => a.maximum(b),
    [
      [1, 2, 3, NaN],
      [2, 2, 2, 2],
    ],
    [
      [0, 0.5, 1, 1],
      [1, 0.5, 0, 1],
    ],
  ],
  "ties in maxPool": [
    (x) => x.maxPool2d(2),
    [
      [
        [
          [1, 1],
          [1, 1],
        ],
      ],
    ],
    [[1, 0, 0, 0]],
  ],
  "ties in sort": [(x) => x.sort().mul(Tensor.from([1, 2, 3])), [[2, 1, 2]], [[2, 1, 3]]],
  "ties in a scatter": [
    (x, y) => x.scatterElements(ids(0, 0, 1), y, 0, "max"),
    [
      [2, 5],
      [2, 2, 0],
    ],
    [
      [1 / 3, 1],
      [1 / 3, 1 / 3, 0],
    ],
  ],
  "relu at zero": [(x) => x.relu(), [[-1, 0, 1, NaN]], [[0, 0, 1, 1]]],
  "abs at zero": [(x) => x.abs(), [[-1, 0, 1]], [[-1, 0, 1]]],
  "clamp at its ends": [(x, low, high) => x.clamp(low, high), [[-2, -1, 0, 1, 2], -1, 1], [[0, 1, 1, 1, 0], [1], [1]]],
  "zeros in prod": [
    (x) => x.prod(1),
    [
      [
        [2, 0, 3],
        [0, 0, 3],
        [2, 4, 3],
      ],
    ],
    [[0, 6, 0, 0, 0, 0, 12, 6, 8]],
  ],
  "zeros in cumprod": [(x) => x.cumprod(0), [[2, 0, 3, 0, 5]], [[1, 8, 0, 0, 0]]],
  "zeros in a scatter": [
    (x, y) => x.scatterElements(ids(0, 0, 1), y, 0, "mul"),
    [
      [2, 5],
      [0, 3, 4],
    ],
    [
      [0, 4],
      [6, 0, 5],
    ],
  ],
  "a square at zero": [(x) => x.pow(2), [[0, -3]], [[0, -6]]],
  "the power zero": [(x) => x.pow(0), [[0, 2]], [[0, 0]]],
  "powers of zero": [
    (a, b) => a.pow(b),
    [
      [0, 0, 0, 2],
      [0, 1, 2, 0],
    ],
    [
      [0, 1, 0, 0],
      [0, 0, 0, Math.LN2],
    ],
  ],
  "sqrt at zero": [(x) => x.sqrt(), [[0, 4]], [[Infinity, 0.25]]],
  "norm at zero": [
    (x) => x.norm(1),
    [
      [
        [0, 0],
        [3, 4],
      ],
    ],
    [[0, 0, 0.6, 0.8]],
  ],
  "std of equal elements": [
    (x) => x.std(1),
    [
      [
        [2, 2],
        [1, 3],
      ],
    ],
    [[0, 0, -0.5, 0.5]],
  ],
  "layerNorm of equal elements": [(x) => x.layerNorm().mul(Tensor.from([1, 2])), [[3, 3]], [[-158.1139, 158.1139]]],
  "atan2 at the origin": [
    (a, b) => a.atan2(b),
    [
      [0, 1],
      [0, 1],
    ],
    [
      [0, 0.5],
      [0, -0.5],
    ],
  ],
  "saturated sigmoid": [(x) => x.sigmoid(), [SATURATED], [[0, 0.25, 0]]],
  "saturated tanh": [(x) => x.tanh(), [SATURATED], [[0, 1, 0]]],
  "saturated softplus": [(x) => x.softplus(), [SATURATED], [[0, 0.5, 1]]],
  "saturated silu": [(x) => x.silu(), [SATURATED], [[0, 0.5, 1]]],
  "saturated gelu": [(x) => x.gelu(), [SATURATED], [[0, 0.5, 1]]],
  "saturated geluApprox": [(x) => x.geluApprox(), [SATURATED], [[0, 0.5, 1]]],
  "saturated mish": [(x) => x.mish(), [SATURATED], [[0, 0.6, 1]]],
  "saturated elu": [(x) => x.elu(), [SATURATED], [[0, 1, 1]]],
  "leakyRelu at zero": [(x) => x.leakyRelu(), [SATURATED], [[0.01, 0.01, 1]]],
  "hardSigmoid at its bends": [(x) => x.hardSigmoid(), [[-3, 0, 3]], [[0, 1 / 6, 0]]],
  "hardSwish at its bends": [(x) => x.hardSwish(), [[-3, 0, 3]], [[0, 0.5, 1]]],
  "masked logsumexp": [(x) => x.logsumexp(), [[-Infinity, 1000, 1000]], [[0, 0.5, 0.5]]],
  "masked logSoftmax": [(x) => x.logSoftmax().select(0, 0), [[0, 0, -Infinity]], [[0.5, -0.5, 0]]],
  "saturated crossEntropy": [
    (x) => x.crossEntropy(ids(0, 1)),
    [
      [
        [1000, 0, -Infinity],
        [1000, 0, -Infinity],
      ],
    ],
    [[0, 0, 0, 1, -1, 0]],
  ],
  "a fully masked row": [
    (q, k, v) =>
      q.attention(k, v, {
        mask: Tensor.from([
          [false, false],
          [true, true],
        ]),
      }),
    [
      [[1], [2]],
      [[0], [1]],
      [[1], [3]],
    ],
    [
      [0, 0.2099873],
      [-0.4199743, 0.4199745],
      [0.1192029, 0.880797],
    ],
  ],
};

// These follow from the definitions.
const PLAIN_CORNERS: Record<string, Corner> = {
  "broadcast axes": [
    (a, b) => a.mul(b),
    [
      [[1], [2]],
      [3, 4, 5],
    ],
    [
      [12, 12],
      [3, 3, 3],
    ],
  ],
  "repeated indices in a gather": [(x) => x.gather(ids(2, 0, -1, 2)), [[1, 2, 3]], [[1, 0, 3]]],
  "an update that is overwritten": [
    (x, y) => x.scatterElements(ids(1, 1), y),
    [
      [1, 2],
      [3, 4],
    ],
    [
      [1, 0],
      [0, 1],
    ],
  ],
  steps: [(x) => x.floor().add(x.round()).add(x.sign()), [[0, 1.5]], [[0, 0]]],
  "a branch of where that is not taken": [(x) => where(x.gt(0), x, 0).mul(Infinity), [[-1, 1]], [[0, Infinity]]],
  "the unused end of a cache": [
    (q, k, v) => q.attention(k, v, { keyLength: 1 }),
    [[[1]], [[2], [NaN]], [[3], [NaN]]],
    [[0], [0, 0], [1, 0]],
  ],
};

describe.each([
  ["reference", reference()],
  ["cpu", cpu()],
] as const)("on %s", (_, device) => {
  beforeEach(() => setDefaultDevice(device));

  test.each(Object.entries({ ...CORNERS, ...PLAIN_CORNERS }))("%s", (_, [fn, inputs, expected]) => {
    const gradients = grad((xs: Tensor[]) => fn(...xs).sum())(inputs.map((data) => Tensor.from(data as number[])));
    for (const [n, gradient] of gradients.entries()) expectClose(gradient, expected[n]!);
  });

  test.each(["f16", "bf16"] as const)("a gradient in %s has that dtype, and rounds once in a composite", (dtype) => {
    const x = Tensor.from([0.5, -1.25, 2], [3], dtype);
    const slope = grad((y) => y.gelu().sum());
    expect(slope(x).dtype).toBe(dtype);
    expect(slope(x).toArray()).toEqual(slope(x.cast("f32")).cast(dtype).toArray());
  });
});

describe("the backward pass", () => {
  beforeEach(() => setDefaultDevice(cpu()));
  const familiesOf = (fn: (xs: Tensor[]) => Tensor, ...shapes: number[][]) =>
    jit(grad(fn))
      .plan(shapes.map((sizes) => Tensor.zeros(sizes)))
      .kernels.map((kernel) => kernel.family);
  const count = (families: readonly string[], family: string) => families.filter((each) => each === family).length;

  test("of a shared weight is one matmul, with no sum after it", () => {
    const x = Tensor.randn([4, 5, 6], 1);
    expect(familiesOf(([w]) => x.matmul(w!).tanh().sum(), [6, 7])).toEqual(["contraction", "contraction"]);
  });

  test("of a split is one concat", () => {
    const { nodes } = graph("split", (s) => {
      const product = (x: Tensor) => x.chunk(3, 1).reduce((a, b) => a.mul(b));
      return grad((x) => product(x).sum())(s.inputDyn("x", ["n", 6]));
    });
    expect(nodes.map(({ op }) => op.kind).filter((kind) => ["pad", "add", "concat"].includes(kind))).toEqual([
      "concat",
    ]);
  });

  test("of a conv net has no scatter, and that of an embedding has one", () => {
    const net = ([x, w]: Tensor[]) =>
      x!.conv2d(w!, { stride: 2 }).relu().maxPool2d(2).avgPool2d(2, { stride: 1 }).sum();
    expect(count(familiesOf(net, [2, 3, 15, 15], [4, 3, 3, 3]), "scatter")).toBe(0);
    expect(
      count(
        familiesOf(
          ([table]) =>
            table!
              .gather(ids(1, 1, 2))
              .crossEntropy(ids(0, 1, 2))
              .sum(),
          [5, 4],
        ),
        "scatter",
      ),
    ).toBe(1);
  });

  describe("of long attention", () => {
    const [queries, keys] = [1030, 2100];
    const inputs = [
      [2, queries, 4],
      [1, keys, 4],
      [1, keys, 3],
      [queries, keys],
    ].map((sizes, seed) => Tensor.randn(sizes, seed));
    const weight = Tensor.randn([2, queries, 3], 9);
    const fused = ([q, k, v, mask]: Tensor[]) => q!.attention(k!, v!, { causal: true, mask }).mul(weight);
    const byHand = ([q, k, v, mask]: Tensor[]) => {
      const isSeen = Tensor.ones([queries, keys], "bool").tril(keys - queries);
      return where(isSeen, q!.matmul(k!.swapAxes(1, 2)).div(2).add(mask!), -Infinity)
        .softmax()
        .matmul(v!)
        .mul(weight);
    };

    test("agrees with attention written by hand, in both modes", () => {
      const derivatives = (fn: typeof fused) =>
        treeLeaves([grad((xs: Tensor[]) => fn(xs).sum())(inputs), jvp(fn, [inputs], [inputs])[1]]);
      const expected = derivatives(byHand);
      for (const [n, got] of derivatives(fused).entries())
        expect(got.sub(expected[n]!).abs().max().item()).toBeLessThan(1e-4);
    });

    test("holds nothing that is quadratic in the length", () => {
      const largest = (g: Graph): number =>
        Math.max(
          ...g.nodes.flatMap(({ op, results }) => [
            ...results.map((y) => y.shape.numElements!),
            ...subgraphsOf(op).map(([, inner]) => largest(inner)),
          ]),
        );
      const length = 2 ** 16;
      const traced = graph("long", (s) =>
        valueAndGrad((x) => x.attention(x, x, { causal: true }).sum())(s.inputDyn("x", [2, length, 8])),
      );
      expect(traced.nodes.map(({ op }) => op.kind)).toContain("attention");
      expect(largest(traced)).toBeLessThanOrEqual(64 * length);
    });
  });
});
