import { scalarFunction } from "@rlx/ir";
import { erf } from "../src/math/erf.ts";
import { exp, expm1, tanh } from "../src/math/exponential.ts";
import { abs } from "../src/math/floats.ts";
import { log, log1p } from "../src/math/logarithm.ts";
import { cos, sin } from "../src/math/trigonometric.ts";
import type { Builder, Vector } from "../src/vector/builder.ts";

export interface MathFunction {
  readonly name: string;
  build(k: Builder, x: Vector): Vector;
  /** The same function in JavaScript's doubles. */
  expected(x: number): number;
}

/** As the composite is lowered. */
function sigmoid(k: Builder, x: Vector): Vector {
  const e = exp(k, k.op("xor", abs(k, x), -0));
  return k.div(k.select(k.compare("le", 0, x), 1, e), k.add(1, e));
}

export const MATH_FUNCTIONS: readonly MathFunction[] = [
  { name: "exp", build: exp, expected: Math.exp },
  { name: "expm1", build: expm1, expected: Math.expm1 },
  { name: "log", build: log, expected: Math.log },
  { name: "log1p", build: log1p, expected: Math.log1p },
  { name: "tanh", build: tanh, expected: Math.tanh },
  { name: "erf", build: erf, expected: scalarFunction({ kind: "erf" }, ["f64"]) as (x: number) => number },
  { name: "sigmoid", build: sigmoid, expected: (x) => (x < -40 ? Math.exp(x) : 1 / (1 + Math.exp(-x))) },
  { name: "sin", build: sin, expected: Math.sin },
  { name: "cos", build: cos, expected: Math.cos },
];

const view = new DataView(new ArrayBuffer(8));

/** Measures errors in units in the last place of a format, at the expected value. */
function ulpMeasure(mantissaBits: number, minExponent: number, round: (x: number) => number) {
  const spacings = Float64Array.from({ length: 2048 }, (_, field) => {
    return 2 ** (Math.max(field - 1023, minExponent) - mantissaBits);
  });
  return (actual: number, expected: number): number => {
    const rounded = round(expected);
    // NaN, infinities and the sign of a zero have to be exactly right.
    if (!Number.isFinite(rounded) || !Number.isFinite(actual) || expected === 0) {
      return Object.is(actual, rounded) ? 0 : Infinity;
    }
    view.setFloat64(0, expected);
    return Math.abs(actual - expected) / spacings[(view.getUint16(0) >> 4) & 0x7ff]!;
  };
}

export const ulpError = {
  f16: ulpMeasure(10, -14, Math.fround),
  bf16: ulpMeasure(7, -126, Math.fround),
  f32: ulpMeasure(23, -126, Math.fround),
  f64: ulpMeasure(52, -1022, (x) => x),
};
