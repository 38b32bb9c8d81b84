import {
  DTYPES,
  type DType,
  type ElementwiseKind,
  type ElementwiseOp,
  isFloat,
  isInteger,
  type Scalar,
  type Storage,
  scalarFunction,
} from "@rlx/ir";
import { describe, expect, test } from "vitest";
import { laneTypeOf } from "../src/elements/memory.ts";
import { applyElementwise, constantElements } from "../src/elements/operations.ts";
import type { Engine } from "../src/engine.ts";
import { mapOnce } from "./elements-kernel.ts";
import { edgeValues, nearMultiples, sampleOperands, scalarsOf, stored } from "./elements-samples.ts";
import { engines } from "./engines.ts";
import { ulpError } from "./math-accuracy.ts";

const FLOATS = DTYPES.filter(isFloat);
const INTEGERS = DTYPES.filter(isInteger);
const NUMBERS = [...INTEGERS, ...FLOATS];
const BITS: DType[] = ["bool", ...INTEGERS];

type PlainKind = Exclude<ElementwiseKind, "cast" | "bounded" | "where">;

const COMPARISONS: PlainKind[] = ["eq", "ne", "lt", "le"];
const TRANSCENDENTAL: PlainKind[] = ["exp", "expm1", "log", "log1p", "sin", "cos", "tanh", "erf", "pow", "atan2"];

const FAMILIES: { kinds: PlainKind[]; arity: number; dtypes: readonly DType[] }[] = [
  { kinds: ["neg", "abs"], arity: 1, dtypes: NUMBERS },
  { kinds: ["floor", "ceil", "round", "sqrt"], arity: 1, dtypes: FLOATS },
  { kinds: ["exp", "expm1", "log", "log1p", "sin", "cos", "tanh", "erf"], arity: 1, dtypes: FLOATS },
  { kinds: ["not"], arity: 1, dtypes: BITS },
  { kinds: ["and", "or", "xor"], arity: 2, dtypes: BITS },
  { kinds: ["add", "sub", "mul", "div", "rem", "pow"], arity: 2, dtypes: NUMBERS },
  { kinds: ["atan2"], arity: 2, dtypes: FLOATS },
  { kinds: ["maximum", "minimum", ...COMPARISONS], arity: 2, dtypes: DTYPES },
  { kinds: ["shiftLeft", "shiftRight"], arity: 2, dtypes: INTEGERS },
];

/** A half is one rounding away from an f32 result, so it can differ from the reference by one step. */
const ALLOWED_ULPS = { f16: 1, bf16: 1, f32: 4, f64: 4 };

interface Case {
  readonly op: ElementwiseOp;
  readonly inputs: readonly DType[];
  readonly output: DType;
  /** Stands for the last operand. */
  readonly literal?: Scalar;
  /** Replaces the usual samples. */
  readonly arrays?: readonly Storage[];
}

/** Reads whole lanes back, since a store would round and wrap them and so hide lanes that are not canonical. */
function laneDType(dtype: DType): DType {
  return dtype === "u32" || dtype === "u64" ? dtype : laneTypeOf(dtype);
}

function agrees({ op, output }: Case, actual: Scalar, expected: Scalar): boolean {
  if (output === "bool") return actual === -expected;
  if (!isFloat(output) || !TRANSCENDENTAL.includes(op.kind as PlainKind)) return Object.is(actual, expected);
  const format = output as keyof typeof ulpError;
  const representable = Object.is(scalarsOf(stored(output, [actual]), output)[0], actual);
  return representable && ulpError[format](Number(actual), Number(expected)) <= ALLOWED_ULPS[format];
}

function expectReferenceResults(engine: Engine, testCase: Case): void {
  const { op, inputs, output, literal } = testCase;
  const loaded = literal === undefined ? inputs : inputs.slice(0, -1);
  const arrays = testCase.arrays ?? sampleOperands(loaded, literal === undefined ? 2000 : 50);
  const lanes = mapOnce(engine, { inputs: loaded, output: laneDType(output) }, arrays, (k, ...vectors) => {
    const operands = inputs.map((dtype, i) =>
      i < loaded.length
        ? { dtype, vector: vectors[i]! }
        : { dtype, vector: constantElements(k, dtype, literal!), literal },
    );
    return applyElementwise(k, op, operands);
  });

  const reference = scalarFunction(op, inputs);
  const columns = arrays.map((array, i) => scalarsOf(array, inputs[i]!));
  const divides = isInteger(output) && (op.kind === "div" || op.kind === "rem");
  const mismatches = scalarsOf(lanes, laneDType(output)).flatMap((actual, row) => {
    const operands = inputs.map((_, i) => columns[i]?.[row] ?? literal!);
    if (divides && Number(operands[1]) === 0) return [];
    const expected = reference(...operands);
    return agrees(testCase, actual, expected) ? [] : [{ operands, actual, expected }];
  });
  expect.soft(mismatches.slice(0, 3), `${op.kind}(${inputs}) to ${output}`).toEqual([]);
}

describe.each(engines.map((engine) => [engine.target.name, engine] as const))("%s", (_, engine) => {
  for (const { kinds, arity, dtypes } of FAMILIES) {
    test.each(kinds)("%s has the reference meaning in every dtype", (kind) => {
      for (const dtype of dtypes) {
        const output = COMPARISONS.includes(kind) ? "bool" : dtype;
        expectReferenceResults(engine, { op: { kind } as ElementwiseOp, inputs: Array(arity).fill(dtype), output });
      }
    });
  }

  test.each(["i32", "u32", "i64", "u64", "f32", "f64"] as const)("%s divides exactly beside a multiple", (dtype) => {
    const arrays = nearMultiples(dtype, 5000);
    for (const kind of ["div", "rem"] as const) {
      expectReferenceResults(engine, { op: { kind }, inputs: [dtype, dtype], output: dtype, arrays });
    }
  });

  test("where picks lanes of every dtype", () => {
    for (const dtype of DTYPES) {
      expectReferenceResults(engine, { op: { kind: "where" }, inputs: ["bool", dtype, dtype], output: dtype });
    }
  });

  test.each(DTYPES)("%s casts to every dtype as the reference does", (from) => {
    for (const dtype of DTYPES) {
      expectReferenceResults(engine, { op: { kind: "cast", dtype }, inputs: [from], output: dtype });
    }
  });

  test.each(["shiftLeft", "shiftRight"] as const)("%s takes any literal count", (kind) => {
    for (const dtype of INTEGERS) {
      for (const literal of new Set(edgeValues(dtype).filter((count) => count >= -1 && count <= 64))) {
        expectReferenceResults(engine, { op: { kind }, inputs: [dtype, dtype], output: dtype, literal });
      }
    }
  });

  test.each(["maximum", "minimum"] as const)("%s with a literal keeps NaN and the order of zeros", (kind) => {
    for (const dtype of FLOATS) {
      for (const literal of [0, -0, 6, -1, Infinity, NaN]) {
        expectReferenceResults(engine, { op: { kind }, inputs: [dtype, dtype], output: dtype, literal });
      }
    }
  });
});
