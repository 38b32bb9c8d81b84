import { describe, expect, test } from "vitest";
import { erf } from "../src/math/erf.ts";
import { exp, expNonPositive, tanh } from "../src/math/exponential.ts";
import { log } from "../src/math/logarithm.ts";
import { pow } from "../src/math/power.ts";
import { atan2, cos, sin } from "../src/math/trigonometric.ts";
import type { Builder, Vector } from "../src/vector/builder.ts";
import { mapOnce } from "./elements-kernel.ts";
import { sampleOperands, scalarsOf, seededRandom, stored } from "./elements-samples.ts";
import { engines } from "./engines.ts";
import { MATH_FUNCTIONS, ulpError } from "./math-accuracy.ts";

type Build = (k: Builder, ...operands: Vector[]) => Vector;

const CASES = engines.flatMap((engine) => (["f32", "f64"] as const).map((dtype) => ({ engine, dtype })));

/** The floats that lie closest to a multiple of π/2, where reducing the angle cancels the most bits. */
const HARDEST_ANGLE = { f32: 16367173 * 2 ** 72, f64: 6381956970095103 * 2 ** 797 };

describe.each(CASES)("$engine.target.name $dtype", ({ engine, dtype }) => {
  const rounded = (values: number[]) => scalarsOf(stored(dtype, values), dtype) as number[];
  const draw = (count: number, value: (random: () => number, index: number) => number) => {
    const random = seededRandom(count);
    return rounded(Array.from({ length: count }, (_, i) => value(random, i)));
  };
  const samples = scalarsOf(sampleOperands([dtype], 20_000)[0]!, dtype) as number[];

  function run(build: Build, ...columns: number[][]): number[] {
    const arrays = columns.map((column) => stored(dtype, column));
    return scalarsOf(
      mapOnce(engine, { inputs: columns.map(() => dtype), output: dtype }, arrays, build),
      dtype,
    ) as number[];
  }

  function expectWithin(ulps: number, build: Build, expected: (...xs: number[]) => number, ...columns: number[][]) {
    const beyond = run(build, ...columns).flatMap((actual, row) => {
      const operands = columns.map((column) => column[row]!);
      const error = ulpError[dtype](actual, expected(...operands));
      return error <= ulps ? [] : [{ operands, actual, error }];
    });
    expect(beyond.slice(0, 3)).toEqual([]);
  }

  test.each(MATH_FUNCTIONS)("$name is within 4 ulp", ({ build, expected }) => {
    expectWithin(4, build, expected, [...samples, ...draw(10_000, (random) => 8 * random() - 4)]);
  });

  test.each(MATH_FUNCTIONS)("$name gives a lane the same result beside any neighbours", ({ build }) => {
    const usual = draw(1000, (random) => 20 * random());
    const rare = [0, -1, Infinity, NaN, 1e30, 1e-42, 1e-310];
    const mixed = usual.flatMap((x, i) => [x, rare[i % rare.length]!]);
    expect(run(build, mixed).filter((_, i) => i % 2 === 0)).toEqual(run(build, usual));
  });

  test("sin and cos stay accurate beside their zeros, however far out", () => {
    const multiples = draw(100_000, (random, i) => (i < 90_000 ? i : Math.round(2 ** (24 * random()))) * (Math.PI / 2));
    const angles = [...multiples, HARDEST_ANGLE[dtype], 2 * HARDEST_ANGLE[dtype]];
    expectWithin(4, sin, Math.sin, angles);
    expectWithin(4, cos, Math.cos, angles);
  });

  test("bounded functions never leave [-1, 1]", () => {
    const xs = [...samples, ...draw(20_000, (random) => 20 * random())];
    for (const build of [sin, cos, tanh, erf]) expect(run(build, xs).filter((y) => Math.abs(y) > 1)).toEqual([]);
  });

  test("the values that everyone knows are exact", () => {
    expect(run(exp, [0, -Infinity])).toEqual([1, 0]);
    expect(run(log, [1])).toEqual([0]);
    expect(run(cos, [0, Math.PI])).toEqual([1, -1]);
    expect(run(sin, [-0, Math.PI / 2])).toEqual([-0, 1]);
    for (const build of [tanh, erf]) expect(run(build, [-0, 20, -20, Infinity])).toEqual([-0, 1, -1, 1]);
  });

  test("expNonPositive follows exp down through the subnormal numbers", () => {
    const lowest = dtype === "f32" ? -103 : -744;
    const xs = draw(10_000, (random) => lowest * random() ** 3);
    expectWithin(dtype === "f32" ? 7 : 2, expNonPositive, Math.exp, xs);
    expect(run(expNonPositive, [0, -0, lowest - 5, -1e30, -Infinity, NaN])).toEqual([1, 1, 0, 0, 0, NaN]);
  });

  test("pow stays accurate when a base near 1 meets a large exponent", () => {
    // The exponents stay below 2^31, beyond which Math.pow itself is hundreds of ulp off.
    const bases = draw(10_000, (random, i) => 2 ** ((-1) ** i * 2 ** (-20 * random() ** 3)));
    const reach = dtype === "f32" ? 85 : 700;
    const exponents = draw(10_000, (random, i) => (reach * (2 * random() - 1)) / Math.log(bases[i]!));
    expectWithin(2, pow, Math.pow, bases, exponents);
  });

  test("pow is exact where the result fits the type", () => {
    const limit = dtype === "f32" ? 2n ** 24n : 2n ** 53n;
    const powers = Array.from({ length: 400 * 40 }, (_, i) => [BigInt((i % 400) - 200), BigInt(Math.floor(i / 400))])
      .map(([base, exponent]) => [base!, exponent!, base! ** exponent!])
      .filter(([, , power]) => -limit < power! && power! < limit);
    const [bases, exponents, expected] = [0, 1, 2].map((column) => powers.map((row) => Number(row[column])));
    expect(run(pow, bases!, exponents!)).toEqual(expected);
  });

  test("atan2 is within 3 ulp all round the circle", () => {
    const [ys, xs] = [10_000, 10_001].map((count) => draw(count, (random) => random() - 0.5).slice(0, 10_000));
    expectWithin(3, atan2, Math.atan2, ys!, xs!);
  });
});
