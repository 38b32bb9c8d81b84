import { describe, expect, test } from "vitest";
import {
  byteSize,
  DataError,
  DTYPES,
  type DType,
  integerRange,
  isInteger,
  isSigned,
  scalarFunction,
} from "../src/index.ts";
import { Dice, eager, expectClose, expectTensor, numbers, scalars, tensor, upTo, vector } from "./harness.ts";

const NAN = Number.NaN;

test("erf matches its series, summed to 90 digits", () => {
  const table = [
    [1e-9, 1.1283791670955127e-9],
    [0.1, 0.1124629160182849],
    [0.5, 0.5204998778130465],
    [0.99, 0.8385080695553698],
    [1, 0.8427007929497149],
    [1.25, 0.9229001282564583],
    [2, 0.9953222650189527],
    [3, 0.9999779095030014],
    [4.5, 0.9999999998033839],
    [5.8, 0.9999999999999998],
  ] as const;
  const xs = table.flatMap(([x]) => [x, -x]);
  expectClose(
    eager.erf(vector("f64", ...xs)),
    table.flatMap(([, y]) => [y, -y]),
    4e-16,
    0,
  );
  expect(numbers(eager.erf(tensor([-0, 7, -Infinity, NAN])))).toEqual([-0, 1, -1, NAN]);
});

test("operands broadcast from the last axis", () => {
  expectTensor(eager.add(tensor([10, 20], [2, 1]), tensor([1, 2, 3])), [2, 3], [11, 12, 13, 21, 22, 23]);
  expectTensor(eager.where(tensor([1, 0], [2, 1], "bool"), tensor([1, 2]), tensor([9], [])), [2, 2], [1, 2, 9, 9]);
});

describe.each(DTYPES.filter(isInteger))("%s", (dtype) => {
  const bits = BigInt(8 * byteSize(dtype));
  const wrap = (x: bigint): bigint => (isSigned(dtype) ? BigInt.asIntN : BigInt.asUintN)(Number(bits), x);
  const [least, greatest] = integerRange(dtype);
  const samples = [0n, 1n, 2n, 7n, bits - 1n, bits, -1n, -7n, least, greatest, greatest / 3n].map(wrap);
  const floor = (a: bigint, b: bigint): bigint => (a - (((a % b) + b) % b)) / b;
  const exact = {
    add: (a, b) => a + b,
    sub: (a, b) => a - b,
    mul: (a, b) => a * b,
    div: (a, b) => a / b,
    rem: (a, b) => a % b,
    floorDiv: floor,
    mod: (a, b) => a - floor(a, b) * b,
    and: (a, b) => a & b,
    or: (a, b) => a | b,
    xor: (a, b) => a ^ b,
    maximum: (a, b) => [a, b][Number(a < b)]!,
    minimum: (a, b) => [b, a][Number(a < b)]!,
    shiftLeft: (a, b) => (b >= 0n && b < bits ? a * 2n ** b : 0n),
    shiftRight: (a, b) => floor(a, 2n ** (b >= 0n && b < bits ? b : bits)),
  } satisfies Record<string, (a: bigint, b: bigint) => bigint>;

  test("arithmetic is exact, then wraps", () => {
    const rights = samples.filter((b) => b !== 0n);
    for (const [name, meaning] of Object.entries(exact)) {
      const result = eager[name as keyof typeof exact](
        tensor(samples, [samples.length, 1], dtype),
        vector(dtype, ...rights),
      );
      expect(scalars(result).map(BigInt), name).toEqual(samples.flatMap((a) => rights.map((b) => wrap(meaning(a, b)))));
    }
    const x = vector(dtype, ...samples);
    expect(scalars(eager.pow(x, vector(dtype, 77))).map(BigInt)).toEqual(samples.map((a) => wrap(a ** 77n)));
    expect(scalars(eager.neg(x)).map(BigInt)).toEqual(samples.map((a) => wrap(-a)));
    expect(scalars(eager.not(x)).map(BigInt)).toEqual(samples.map((a) => wrap(-a - 1n)));
  });

  test("a zero divisor is a fault", () => {
    for (const name of ["div", "rem", "floorDiv", "mod"] as const) {
      expect(() => eager[name](vector(dtype, 1), vector(dtype, 0))).toThrow(DataError);
    }
  });
});

test("pow follows C and PyTorch in the corners", () => {
  const floats = eager.pow(tensor([1, -1, -8, 0, 0, -2]), tensor([NAN, Infinity, 0.5, 0, -1, 3]));
  expect(numbers(floats)).toEqual([1, 1, NAN, 1, Infinity, -8]);
  expect(numbers(eager.pow(vector("i32", 1, -1, -1, 2, 0), vector("i32", -5, -5, -4, -1, -1)))).toEqual([
    1, -1, 1, 0, 0,
  ]);
});

test("round takes ties to even and keeps the sign of zero", () => {
  const x = vector("f64", 0.5, 1.5, 2.5, -0.5, -1.5, -2.5, 0.49999999999999994, 2 ** 52 + 1);
  expect(numbers(eager.round(x))).toEqual([0, 2, 2, -0, -2, -2, 0, 2 ** 52 + 1]);
});

test("floorDiv and mod on floats give what Python does", () => {
  const [a, b] = [vector("f64", 1, -7.5, 7.5, -0, 1, -1, 1), vector("f64", 0.1, 2, -2, 3, Infinity, Infinity, 0)];
  expect(numbers(eager.floorDiv(a, b))).toEqual([9, -4, -4, -0, 0, -1, Infinity]);
  expectClose(eager.mod(a, b), [0.09999999999999995, 0.5, -0.5, 0, 1, Infinity, NAN], 0);
});

test("NaN passes through maximum, relu and clamp, and compares unequal", () => {
  const x = tensor([NAN, -1, 3, Infinity]);
  expect(numbers(eager.relu(x))).toEqual([NAN, 0, 3, Infinity]);
  expect(numbers(eager.clamp(x, 0, 2))).toEqual([NAN, 0, 2, 2]);
  expect(numbers(eager.clamp(x, undefined, tensor([1])))).toEqual([NAN, -1, 1, 1]);
  expect(numbers(eager.ge(x, tensor([3])))).toEqual([0, 0, 1, 1]);
  expect(numbers(eager.isNaN(x))).toEqual([1, 0, 0, 0]);
  expect(numbers(eager.isFinite(x))).toEqual([0, 1, 1, 0]);
  expect(numbers(eager.sign(x))).toEqual([0, -1, 1, 1]);
  expect(numbers(eager.maskedFill(x, eager.isNaN(x), 7))).toEqual([7, -1, 3, Infinity]);
});

const sigmoid = (x: number): number => 1 / (1 + Math.exp(-x));
const softplus = (x: number): number => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
const ramp = (x: number): number => Math.min(Math.max(x / 6 + 0.5, 0), 1);

/** Functions that keep their relative accuracy everywhere. */
const accurate = {
  tan: Math.tan,
  asin: Math.asin,
  acos: Math.acos,
  atan: Math.atan,
  sinh: Math.sinh,
  cosh: Math.cosh,
  square: (x: number) => x ** 2,
  reciprocal: (x: number) => 1 / x,
  rsqrt: (x: number) => 1 / Math.sqrt(x),
  sigmoid,
  softplus,
  elu: (x: number) => (x > 0 ? x : Math.expm1(x)),
  leakyRelu: (x: number) => (x > 0 ? x : 0.01 * x),
};

test.each(Object.entries(accurate))("%s is within 4 ulp in f32, from subnormals to overflow", (name, exact) => {
  const dice = new Dice(2);
  const sizes = [0, 1, 0.99999994, 20, 89.4, 89.5, 103, Infinity, NAN];
  for (const _ of upTo(1500)) sizes.push(2 ** (dice.uniform() * 276 - 149), dice.uniform(), 110 * dice.uniform());
  const x = tensor(sizes.flatMap((size) => [size, -size]));
  const expected = numbers(x).map((value) => Math.fround(exact(value)));
  const ulps = numbers(eager[name as keyof typeof accurate](x)).map((value, i) => {
    const ulp = 2 ** Math.max(Math.floor(Math.log2(Math.abs(expected[i]!))) - 23, -149);
    return Object.is(value, expected[i]) ? 0 : Math.abs(value - expected[i]!) / ulp;
  });
  expect(Math.max(...ulps)).toBeLessThanOrEqual(4);
});

test("activations follow their formulas", () => {
  const xs = [-1e4, -11, -3, -0.7, 0, 0.2, 2.5, 11, 1e4];
  const x = vector("f64", ...xs);
  const tanhForm = (t: number): number => 0.5 * t * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (t + 0.044715 * t ** 3)));
  expectClose(eager.geluApprox(x), xs.map(tanhForm));
  expectClose(
    eager.silu(x),
    xs.map((t) => t * sigmoid(t)),
  );
  expectClose(
    eager.mish(x),
    xs.map((t) => t * Math.tanh(softplus(t))),
  );
  expectClose(eager.hardSigmoid(x), xs.map(ramp));
  expectClose(
    eager.hardSwish(x),
    xs.map((t) => t * ramp(t)),
  );
  // The standard normal distribution has 0.8413447460685429 of its mass below 1.
  expectClose(eager.gelu(vector("f64", 1, -1)), [0.8413447460685429, 0.8413447460685429 - 1]);
});

test.each(["f16", "bf16"] as const)("a composite on %s computes in f32 and rounds once", (dtype: DType) => {
  const x = new Dice(3).floats([200], dtype);
  expect(eager.gelu(x)).toEqual(eager.cast(eager.gelu(eager.cast(x, "f32")), dtype));
  expect(numbers(eager.layerNorm(vector(dtype, -700, 700)))).toEqual([-1, 1]);
});

test("scalarFunction rounds or wraps to the result's dtype", () => {
  expect(scalarFunction({ kind: "add" }, ["u8", "u8"])(200, 100)).toBe(44);
  expect(scalarFunction({ kind: "add" }, ["f16", "f16"])(2048, 1)).toBe(2048);
  expect(scalarFunction({ kind: "div" }, ["i32", "i32"])(-1, 2)).toBe(0);
  expect(scalarFunction({ kind: "not" }, ["bool"])(1)).toBe(0);
  expect(scalarFunction({ kind: "cast", dtype: "u64" }, ["i8"])(-1)).toBe(2n ** 64n - 1n);
  const bounded = scalarFunction({ kind: "bounded", low: -3, high: 2, what: "gather: index" }, ["i64"]);
  expect(bounded(-3n)).toBe(-3);
  expect(() => bounded(2n ** 32n)).toThrow("gather: index 4294967296 is out of range (it must be from -3 to 2)");
});
