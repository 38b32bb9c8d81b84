import {
  type ElementwiseKind,
  type ElementwiseOp,
  evaluate,
  isFloat,
  isHalf,
  readScalar,
  type StoredTensor,
  scalarFunction,
} from "@rlx/ir";
import { areEqual } from "../elements.ts";
import { distance, type Estimate, errorTensor, OPEN, precisionOf, roundedError, valuesOf } from "./estimate.ts";

/** The ulps that a device may be off by. Ops that are not listed must be correctly rounded. */
const ULPS: { readonly [Kind in ElementwiseKind]?: number } = {
  // A product may go unrounded into a fused multiply-add.
  ...{ mul: 1, div: 3, sqrt: 3 },
  // The promised 4, and 1 for the reference.
  ...{ exp: 5, log: 5, tanh: 5, erf: 5, sin: 5, cos: 5 },
  ...{ expm1: 8, log1p: 8, atan2: 8, pow: 8 },
};

/** These are exact in half types, and wherever the true result needs no rounding. */
const ALGEBRAIC: ReadonlySet<ElementwiseKind> = new Set(["mul", "div", "sqrt"]);

/** Whether an op may jump, or turn, between the corners of `a ± da` by `b ± db`. A zero may have either sign. */
type Jump = (a: number, da: number, b: number, db: number) => boolean;

const mayMeet: Jump = (a, da, b, db) => da + db > 0 && Math.abs(a - b) <= da + db;

const JUMPS: { readonly [Kind in ElementwiseKind]?: Jump } = {
  eq: mayMeet,
  ne: mayMeet,
  div: (a, da, b, db) => Math.abs(b) <= db && (da + db > 0 || Math.abs(a) > 0),
  atan2: (a, da, b, db) => Math.abs(a) <= da && b <= db,
  pow: (a, da, b, db) => (db > 0 ? !(a > da) : Math.abs(a) <= da && b < 0),
  rem: (a, da, b, db) => {
    const [least, most] = [(Math.abs(a) - da) / (Math.abs(b) + db), (Math.abs(a) + da) / (Math.abs(b) - db)];
    return (
      da + db > 0 && (Math.abs(b) <= db || Math.trunc(least * (1 - 2 ** -50)) !== Math.trunc(most * (1 + 2 ** -50)))
    );
  },
};

function jumpOf(op: ElementwiseOp): Jump | undefined {
  if (op.kind !== "cast" || isFloat(op.dtype)) return JUMPS[op.kind];
  return op.dtype === "bool" ? mayMeet : (_, da) => da >= 1;
}

const isShort = (x: number): boolean => Math.fround(x) === x;

function spread(tensor: StoredTensor, result: StoredTensor): Float64Array {
  return valuesOf(evaluate({ kind: "expand", dims: result.shape }, [tensor])[0]!);
}

/** Where the condition is open, the element may be either branch. */
function choiceErrors(inputs: readonly Estimate[], result: StoredTensor): Float64Array {
  const [condition, a, b] = inputs.map(({ tensor }) => spread(tensor, result));
  const [doubt, da, db] = inputs.map((x) => spread(errorTensor(x), result));
  return condition!.map((holds, i) => {
    const [chosen, other] = holds ? [da![i]!, db![i]!] : [db![i]!, da![i]!];
    if (doubt![i] === 0) return chosen;
    return isFloat(result.dtype) ? Math.max(chosen, other + distance(a![i]!, b![i]!)) : OPEN;
  });
}

function floatErrors(op: ElementwiseOp, inputs: readonly Estimate[], result: StoredTensor): Float64Array {
  const none = new Float64Array(result.storage.length);
  const [as = none, bs = none] = inputs.map(({ tensor }) => spread(tensor, result));
  const [das = none, dbs = none] = inputs.map((x) => (x.errors ? spread(errorTensor(x), result) : none));
  const wide = inputs.map(() => "f64" as const);
  const apply = scalarFunction(op, wide) as (a: number, b: number) => number;
  const corners = (a: number, da: number, b: number, db: number): number[] => {
    if (op.kind === "sin" || op.kind === "cos") return [apply(a, 0) - da, apply(a, 0) + da];
    if (db === 0) return da === 0 ? [apply(a, b)] : [apply(a - da, b), apply(a + da, b)];
    return [apply(a - da, b - db), apply(a + da, b - db), apply(a - da, b + db), apply(a + da, b + db)];
  };
  const jumps = jumpOf(op);
  const { dtype, storage } = result;
  const { ulp, leastNormal } = precisionOf(dtype);
  const isAlgebraic = ALGEBRAIC.has(op.kind);
  const ulps = isAlgebraic && isHalf(dtype) ? 0 : (ULPS[op.kind] ?? 0);
  const errorOf = isFloat(dtype) ? roundedError(dtype) : undefined;

  return none.map((_, i) => {
    const [a, da, b, db] = [as[i]!, das[i]!, bs[i]!, dbs[i]!];
    if (da + db === OPEN || jumps?.(a, da, b, db)) return OPEN;
    const value = readScalar(storage, dtype, i) as number;
    const reached = corners(a, da, b, db);
    if (!errorOf || reached.some(Number.isNaN)) return reached.every((x) => areEqual(x, value)) ? 0 : OPEN;
    const [low, high] = [Math.min(...reached), Math.max(...reached)];
    if (isAlgebraic && da + db === 0 && low === value && isShort(a) && isShort(b) && isShort(low)) return 0;
    const margin = (x: number) => (Number.isFinite(x) ? ulps * ulp * Math.max(Math.abs(x), leastNormal) : 0);
    return errorOf(value, low - margin(low), high + margin(high));
  });
}

/** Interval arithmetic: an op that does not jump has its extremes at the corners of its operands' intervals. */
export function elementwiseErrors(
  op: ElementwiseOp,
  inputs: readonly Estimate[],
  result: StoredTensor,
): Float64Array | undefined {
  const isOnFloats = isFloat(inputs[0]!.shape.dtype);
  if (inputs.every(({ errors }) => !errors) && !(isOnFloats && ULPS[op.kind])) return undefined;
  if (op.kind === "where") return choiceErrors(inputs, result);
  if (isOnFloats) return floatErrors(op, inputs, result);
  const [a, b] = inputs.map((x) => spread(errorTensor(x), result));
  return a!.map((doubt, i) => doubt + (b?.[i] ?? 0));
}
