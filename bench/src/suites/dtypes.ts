import type { DType } from "@rlx/ir";
import { bothLayouts, type Case, define, type Input } from "../case.ts";
import { binary } from "./elementwise.ts";
import { product } from "./products.ts";
import { reduce } from "./reductions.ts";

/** One of each width and kind of number beside f32, which the other families cover. */
const NUMBERS: readonly DType[] = ["u8", "i16", "i32", "i64", "f16", "bf16", "f64"];

const PEER_NAMES = { f32: "float32", i32: "int32" } as const;

export function dtypeCases(n: number): Case[] {
  const size = `${n}x${n}`;
  // In these ranges no sum of two overflows or is rounded, so the libraries' rules for that do not matter.
  const matrix = (dtype: DType, side = n): Input => ({
    dtype,
    shape: [side, side],
    range: dtype === "bool" || dtype.includes("f") ? [0, 2] : [0, 100],
  });
  const under = (dtype: DType, benchmark: Case): Case => ({ ...benchmark, family: `dtype ${dtype}` });

  const cast = (from: DType, to: DType): Case => {
    const peerName = to === "f32" || to === "i32" ? PEER_NAMES[to] : undefined;
    return define({
      family: "cast",
      name: `${from} to ${to} ${size}`,
      inputs: { x: { ...matrix(from), range: [0, 100] } },
      tolerance: to === "f16" ? 1e-3 : 0,
      rlx: ({ x }) => x.cast(to),
      onnx: ({ x }, g) => g.cast(x, to),
      jax: peerName && (({ x }, { numpy }) => x.astype(numpy[peerName])),
      tfjs: peerName && (({ x }, tf) => tf.cast(x, peerName)),
    });
  };

  return [
    ...bothLayouts(cast("f32", "i32")),
    cast("i32", "f32"),
    cast("u8", "f32"),
    cast("f64", "f32"),
    cast("f32", "f16"),
    ...bothLayouts(
      define({
        family: "dtype bool",
        name: `and ${size}`,
        inputs: { x: matrix("bool"), y: matrix("bool") },
        rlx: ({ x, y }) => x.and(y),
        onnx: ({ x, y }, g) => g.op("And", [x, y]),
        jax: ({ x, y }, { numpy }) => numpy.logicalAnd(x, y),
        tfjs: ({ x, y }, tf) => tf.logicalAnd(x, y),
      }),
    ),
    ...NUMBERS.flatMap((dtype) =>
      [
        ...bothLayouts(binary("", "add", size, matrix(dtype), matrix(dtype))),
        reduce("max", "along", matrix(dtype)),
      ].map((benchmark) => under(dtype, benchmark)),
    ),
    ...(["i32", "f16", "f64"] as const).map((dtype) => ({
      ...under(dtype, product("matmul", matrix(dtype, n / 4), matrix(dtype, n / 4))),
      tolerance: dtype === "f16" ? 1e-2 : undefined,
    })),
  ];
}
