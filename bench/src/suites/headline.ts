import { type Case, constant, define, f32 } from "../case.ts";
import { uniformStream } from "../harness/random.ts";
import { softmax, sum } from "./reductions.ts";

/** The sides of a matrix of 256 KB, which a core's cache holds, and of one of 64 MB. */
const SIDES = [256, 4096];

type Sizes = readonly [m: number, k: number, n: number];

export function headlineCases(seed: number): Case[] {
  const next = uniformStream(seed);
  const oddFrom = (least: number): Sizes => {
    const draw = (): number => Math.floor(least * (1 + next() / 2)) | 1;
    return [draw(), draw(), draw()];
  };
  const cube = (side: number): Sizes => [side, side, side];
  const skinny: Sizes[] = [
    [1, 1024, 4096],
    [8, 1024, 1024],
    [4096, 64, 64],
    [64, 4096, 64],
    [4096, 1024, 8],
  ];
  return [
    ...[256, 512, 1024, 2048].map((side) => matmul("matmul", cube(side))),
    ...[256, 512, 1024].map((least) => matmul("matmul", oddFrom(least))),
    ...[256, 1024].flatMap((side) => ["A", "B", "AB"].map((which) => matmul("matmul", cube(side), which))),
    ...skinny.map((sizes) => matmul("skinny", sizes)),
    ...[cube(256), cube(1024), ...skinny.slice(0, 2), [128, 384, 1536] as const].map(constantWeight),
    ...SIDES.flatMap(chains),
    ...SIDES.map((side) => ({ ...softmax(side), family: "softmax", name: `${side}x${side}` })),
    ...SIDES.map((side) => ({ ...sum(side, "across"), family: "column-sum", name: `${side}x${side}` })),
    define({
      family: "tiny",
      name: "16 elements",
      inputs: { s: f32(16) },
      rlx: ({ s }) => s.mul(s).add(1).relu(),
      onnx: ({ s }, g) => g.op("Relu", [g.op("Add", [g.op("Mul", [s, s]), g.scalar(1)])]),
      jax: ({ s }, { nn }) => nn.relu(s.ref.mul(s).add(1)),
      tfjs: ({ s }, tf) => tf.relu(tf.add(tf.mul(s, s), 1)),
    }),
  ];
}

/** `transposed` names the operands that are stored transposed. */
function matmul(family: string, [m, k, n]: Sizes, transposed = ""): Case {
  const [flipA, flipB] = [transposed.includes("A"), transposed.includes("B")];
  return define({
    family,
    name: `${m}x${k}x${n}${transposed && ` transposed ${transposed}`}`,
    inputs: { a: flipA ? f32(k, m) : f32(m, k), b: flipB ? f32(n, k) : f32(k, n) },
    flops: 2 * m * k * n,
    rlx: ({ a, b }) => (flipA ? a.transpose() : a).matmul(flipB ? b.transpose() : b),
    onnx: ({ a, b }, g) =>
      transposed ? g.op("Gemm", [a, b], { transA: Number(flipA), transB: Number(flipB) }) : g.op("MatMul", [a, b]),
    jax: ({ a, b }, { numpy }) => numpy.matmul(flipA ? a.transpose() : a, flipB ? b.transpose() : b),
    tfjs: ({ a, b }, tf) => tf.matMul(a, b, flipA, flipB),
  });
}

function constantWeight(sizes: Sizes): Case {
  const plain = matmul("constant-weight", sizes);
  return { ...plain, inputs: { ...plain.inputs, b: constant(plain.inputs.b!) }, forms: ["jit", "compile"] };
}

function chains(side: number): Case[] {
  const shared = { family: "chain", inputs: { x: f32(side, side), y: f32(side, side) } };
  return [
    define({
      ...shared,
      name: `relu(xy+1)x ${side}x${side}`,
      rlx: ({ x, y }) => x.mul(y).add(1).relu().mul(x),
      onnx: ({ x, y }, g) => g.op("Mul", [g.op("Relu", [g.op("Add", [g.op("Mul", [x, y]), g.scalar(1)])]), x]),
      jax: ({ x, y }, { nn }) => nn.relu(x.ref.mul(y).add(1)).mul(x),
      tfjs: ({ x, y }, tf) => tf.mul(tf.relu(tf.add(tf.mul(x, y), 1)), x),
    }),
    define({
      ...shared,
      name: `sigmoid(xy+x)y ${side}x${side}`,
      rlx: ({ x, y }) => x.mul(y).add(x).sigmoid().mul(y),
      onnx: ({ x, y }, g) => g.op("Mul", [g.op("Sigmoid", [g.op("Add", [g.op("Mul", [x, y]), x])]), y]),
      jax: ({ x, y }, { nn }) => nn.sigmoid(x.ref.mul(y.ref).add(x)).mul(y),
      tfjs: ({ x, y }, tf) => tf.mul(tf.sigmoid(tf.add(tf.mul(x, y), x)), y),
    }),
  ];
}
