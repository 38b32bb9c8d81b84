import { DTYPES, type DType } from "@rlx/ir";
import { describe, expect, test } from "vitest";
import { add, DTypeError, div, einsum, mul, pow, promoteTypes, sub, Tensor, where } from "../src/index.ts";
import { useWatchedDevice } from "./devices.ts";

useWatchedDevice();

const of = (dtype: DType, ...values: (number | bigint | boolean)[]): Tensor => Tensor.from(values, undefined, dtype);
const typed = (tensor: Tensor): unknown[] => [tensor.dtype, tensor.toArray()];

// `torch.promote_types`, and NumPy's `promote_types` for the pairs of integers that PyTorch leaves out.
const TABLE = `
       bool i8   i16  i32  i64  u8   u16  u32  u64  f16 bf16 f32 f64
  bool bool i8   i16  i32  i64  u8   u16  u32  u64  f16 bf16 f32 f64
  i8   i8   i8   i16  i32  i64  i16  i32  i64  f64  f16 bf16 f32 f64
  i16  i16  i16  i16  i32  i64  i16  i32  i64  f64  f16 bf16 f32 f64
  i32  i32  i32  i32  i32  i64  i32  i32  i64  f64  f16 bf16 f32 f64
  i64  i64  i64  i64  i64  i64  i64  i64  i64  f64  f16 bf16 f32 f64
  u8   u8   i16  i16  i32  i64  u8   u16  u32  u64  f16 bf16 f32 f64
  u16  u16  i32  i32  i32  i64  u16  u16  u32  u64  f16 bf16 f32 f64
  u32  u32  i64  i64  i64  i64  u32  u32  u32  u64  f16 bf16 f32 f64
  u64  u64  f64  f64  f64  f64  u64  u64  u64  u64  f16 bf16 f32 f64
  f16  f16  f16  f16  f16  f16  f16  f16  f16  f16  f16 f32  f32 f64
  bf16 bf16 bf16 bf16 bf16 bf16 bf16 bf16 bf16 bf16 f32 bf16 f32 f64
  f32  f32  f32  f32  f32  f32  f32  f32  f32  f32  f32 f32  f32 f64
  f64  f64  f64  f64  f64  f64  f64  f64  f64  f64  f64 f64  f64 f64`;

test("one table covers every pair of dtypes", () => {
  const [columns, ...rows] = TABLE.trim()
    .split("\n")
    .map((line) => line.trim().split(/ +/) as DType[]);
  expect(columns).toEqual(DTYPES);
  for (const [a, ...results] of rows) {
    expect(columns!.map((b) => promoteTypes(a!, b))).toEqual(results);
    expect(columns!.map((b) => of(a!, 1).mul(of(b, 1)).dtype)).toEqual(results);
  }
});

describe("scalars", () => {
  test("a boolean is bool", () => {
    expect(typed(of("bool", true, false).xor(true))).toEqual(["bool", [false, true]]);
    expect(typed(of("i8", 1).add(true))).toEqual(["i8", [2]]);
  });

  test("beside a float, a number or a bigint takes its dtype at full precision", () => {
    expect(typed(of("f64", 1).mul(0.1))).toEqual(["f64", [0.1]]);
    expect(typed(of("f64", 0).add(2n ** 40n + 1n))).toEqual(["f64", [2 ** 40 + 1]]);
    expect(typed(of("f16", 1).add(0.5))).toEqual(["f16", [1.5]]);
    expect([0, -0].map((zero) => of("f32", 1).div(zero).item())).toEqual([Infinity, -Infinity]);
  });

  test("beside an integer, a whole number takes its dtype if it fits", () => {
    expect(typed(of("u8", 250).add(10))).toEqual(["u8", [4]]);
    expect(
      of("u64", 1)
        .add(2n ** 63n)
        .dataSync(),
    ).toEqual(BigUint64Array.of(2n ** 63n + 1n));
    expect(() => of("u8", 1).add(300)).toThrow(/^add: u8 cannot hold 300/);
    expect(() => of("u32", 1).mul(-1)).toThrow(DTypeError);
    expect(() => of("i64", 1).add(2 ** 60)).toThrow(/2\^53/);
  });

  test("a fraction makes both operands f32, so it is never truncated", () => {
    const x = of("i32", 1, 4);
    const mask = of("bool", true, false);
    expect(typed(x.mul(0.5))).toEqual(["f32", [0.5, 2]]);
    expect(typed(x.pow(0.5))).toEqual(["f32", [1, 2]]);
    expect(typed(x.clamp(1.5, 3))).toEqual(["f32", [1.5, 3]]);
    expect(typed(x.maskedFill(mask, -Infinity))).toEqual(["f32", [-Infinity, 4]]);
    expect(typed(x.pad([[1, 0]], 0.5))).toEqual(["f32", [0.5, 1, 4]]);
    expect(typed(where(mask, x, 0.25))).toEqual(["f32", [1, 0.25]]);
  });

  test("true division takes any number", () => {
    expect(typed(of("u8", 150).div(300))).toEqual(["f32", [0.5]]);
    expect(typed(div(-1, of("u8", 2)))).toEqual(["f32", [-0.5]]);
  });

  test("comparisons take any number, and are exact", () => {
    const relations = {
      eq: (a: bigint, b: number | bigint) => a >= b && a <= b,
      ne: (a: bigint, b: number | bigint) => !(a >= b && a <= b),
      lt: (a: bigint, b: number | bigint) => a < b,
      le: (a: bigint, b: number | bigint) => a <= b,
      gt: (a: bigint, b: number | bigint) => a > b,
      ge: (a: bigint, b: number | bigint) => a >= b,
    };
    const elements: [DType, bigint[]][] = [
      ["u8", [0n, 2n, 255n]],
      ["i32", [-3n, 0n, 2n ** 24n + 1n]],
      ["i64", [-1n, 2n ** 60n, 2n ** 60n + 1n]],
      ["u64", [0n, 2n ** 60n, 2n ** 64n - 1n]],
    ];
    const numbers = [0, -0, 2, 2.5, -2.5, -0.5, 255.5, 300, -1, 2 ** 24 + 0.5, 2 ** 60, 2n ** 70n, NaN, -Infinity];
    for (const op of Object.keys(relations) as (keyof typeof relations)[]) {
      for (const [dtype, values] of elements) {
        const x = of(dtype, ...values);
        for (const b of numbers)
          expect(x[op](b).toArray(), `${dtype} ${op} ${b}`).toEqual(values.map((a) => relations[op](a, b)));
        for (const [otherDtype, others] of elements) {
          const pairs = x.unsqueeze(1)[op](of(otherDtype, ...others));
          expect(pairs.toArray()).toEqual(values.map((a) => others.map((b) => relations[op](a, b))));
        }
      }
    }
  });

  test("a number beside bool is f32", () => {
    expect(typed(of("bool", true, false).mul(2))).toEqual(["f32", [2, 0]]);
    expect(typed(of("bool", true).pad([[1, 0]]))).toEqual(["bool", [false, true]]);
  });

  test("the functions take a scalar on the left", () => {
    const x = of("i16", 2, 3);
    expect([add(1, x), sub(1, x), mul(2, x), pow(2, x)].map(typed)).toEqual([
      ["i16", [3, 4]],
      ["i16", [-1, -2]],
      ["i16", [4, 6]],
      ["i16", [4, 8]],
    ]);
    expect(typed(where(x.gt(2), 1, 0))).toEqual(["f32", [0, 1]]);
  });

  test("anything else is refused by the op's name", () => {
    for (const bad of ["1", [1], undefined])
      expect(() => of("f32", 1).add(bad as never)).toThrow(/^add: expected a tensor/);
  });
});

describe("result dtypes follow PyTorch", () => {
  test("sums and products of integers and bool are i64", () => {
    expect(typed(of("u8", 200, 200).sum())).toEqual(["i64", 400]);
    expect(typed(of("i8", 100, 100).prod())).toEqual(["i64", 10000]);
    expect(typed(of("bool", true, true).cumsum(0))).toEqual(["i64", [1, 2]]);
    expect([of("u64", 1).sum().dtype, of("f16", 1).sum().dtype, of("u8", 1).max().dtype]).toEqual(["u64", "f16", "u8"]);
  });

  test("float functions of integers are f32", () => {
    const x = of("i64", 1, 2);
    const results = [x.exp(), x.gelu(), x.softmax(), x.layerNorm(), x.var(), x.atan2(x), x.reciprocal(), x.div(x)];
    expect(new Set(results.map((result) => result.dtype))).toEqual(new Set(["f32"]));
    expect(typed(x.mean())).toEqual(["f32", 1.5]);
    expect([x.floor(), x.relu(), x.abs(), x.sign(), x.square()].map((result) => result.dtype)).toEqual(
      Array(5).fill("i64"),
    );
  });

  test("bool adds as or and multiplies as and, and does not subtract", () => {
    const [a, b] = [of("bool", true, true, false), of("bool", true, false, false)];
    expect(typed(a.add(b))).toEqual(["bool", [true, true, false]]);
    expect(typed(a.mul(b))).toEqual(["bool", [true, false, false]]);
    expect(() => a.sub(b)).toThrow(DTypeError);
  });

  test("products and norms promote their operands", () => {
    const [half, wide] = [of("f16", 1, 2), of("bf16", 3, 4)];
    expect([half.matmul(wide), einsum("i,i", half, wide)].map(typed)).toEqual(Array(2).fill(["f32", 11]));
    expect(half.rmsNorm(of("f64", 1, 1)).dtype).toBe("f64");
  });

  test("an integer has no negative power", () => {
    expect(() => of("i32", 2).pow(-1)).toThrow(/negative power/);
  });
});

test("a half type is scaled by a number at full precision, as in PyTorch", () => {
  const [small, large] = [1e-3, 100].map((value) => Tensor.from([value], [1], "f16")) as [Tensor, Tensor];
  expect([small.mul(1e5).dtype, small.mul(1e5).item(), large.div(1e5).item()]).toEqual(["f16", 100.0625, small.item()]);
});
