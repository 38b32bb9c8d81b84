import { type DType, evaluate, isFloat, isHalf, type OpOfKind, type Reduction, type StoredTensor } from "@rlx/ir";
import { doubles, type Estimate, errorsOf, OPEN, precisionOf, roundedError, valuesOf } from "./estimate.ts";

/** Long sums must be blocked or pairwise, so no term goes through more additions than this. */
const LONGEST_CHAIN = 1024;
const FINEST_GRAIN = 2 ** -24;

/** An op that combines many elements of its data into each element of its result. */
interface Fold {
  readonly reduction: Reduction;
  readonly data: readonly Estimate[];
  readonly result: StoredTensor;
  /** The same op with another reduction, in f64, on a function of each element's value and error. */
  over(reduction: Reduction, term: (value: number, error: number) => number): Float64Array;
  /** The most additions that one term may go through. */
  readonly longestChain: number;
  /** The relative error of one step. */
  readonly stepError: number;
}

const magnitude = (x: number): number => (Number.isFinite(x) ? Math.abs(x) : 0);

/** The largest power of two that divides every element, if they are all exact. Small sums of such are exact too. */
function grainOf({ tensor, errors }: Estimate): number {
  if (errors) return 0;
  let grain = 1;
  for (const value of valuesOf(tensor)) {
    while (!Number.isInteger(magnitude(value) / grain)) {
      grain /= 2;
      if (grain < FINEST_GRAIN) return 0;
    }
  }
  return grain;
}

function errorsAround(result: StoredTensor, centres: Float64Array, radius: (index: number) => number): Float64Array {
  const errorOf = roundedError(result.dtype);
  return valuesOf(result).map((value, i) => {
    const own = radius(i);
    return own < OPEN ? errorOf(value, centres[i]! - own, centres[i]! + own) : OPEN;
  });
}

/** What rounding can add to a sum, in any order, of terms whose magnitudes come to `total`. */
function summingError(dtype: DType, total: number, grain: number, relative: number): number {
  const { ulp, leastNormal, large } = precisionOf(dtype);
  if (!(total < large)) return OPEN;
  return total * ulp < grain ? 0 : relative * Math.max(total, leastNormal);
}

function sumErrors({ data, result, over, longestChain, stepError }: Fold, inherited: Float64Array): Float64Array {
  const totals = over("sum", (value, error) => magnitude(value) + error);
  const counts = over("sum", () => 1);
  const centres = over("sum", (value) => value);
  const grain = Math.min(...data.map(grainOf));
  return errorsAround(result, centres, (i) => {
    // Past the largest f16 a running sum that rounds at each step stays infinite.
    if (stepError > 2 ** -16 && totals[i]! > 2 ** 15) return OPEN;
    const additions = Math.min(counts[i]! - 1, longestChain);
    return inherited[i]! + summingError(result.dtype, totals[i]!, grain, Math.max(additions, 0) * stepError);
  });
}

function productErrors({ result, over, stepError }: Fold): Float64Array {
  const growth = over("sum", (value, error) => stepError + (error && Math.log1p(error / Math.abs(value))));
  const octaves = over("sum", (value) => Math.abs(Math.log2(magnitude(value) || 1)));
  const centres = over("prod", (value) => value);
  const mostOctaves = stepError > 2 ** -16 ? 13 : Math.log2(precisionOf(result.dtype).large) - 2;
  // Beyond that range, whether a partial product overflows or underflows depends on the order.
  return errorsAround(result, centres, (i) =>
    octaves[i]! > mostOctaves ? OPEN : magnitude(centres[i]!) * Math.expm1(growth[i]!),
  );
}

function foldErrors(fold: Fold): Float64Array | undefined {
  const { reduction, data, result, over } = fold;
  const rounds = isFloat(result.dtype) && (reduction === "sum" || reduction === "prod");
  if (!rounds && data.every(({ errors }) => !errors)) return undefined;
  const inherited = over("sum", (_, error) => error);
  if (rounds) return reduction === "sum" ? sumErrors(fold, inherited) : productErrors(fold);
  if (!isFloat(result.dtype)) return inherited;
  const [lows, highs] = [-1, 1].map((side) => over(reduction, (value, error) => value + side * error));
  const errorOf = roundedError(result.dtype);
  return valuesOf(result).map((value, i) => (inherited[i] === OPEN ? OPEN : errorOf(value, lows![i]!, highs![i]!)));
}

function termsOf(x: Estimate, term: (value: number, error: number) => number): StoredTensor {
  const errors = errorsOf(x);
  return doubles(
    x.tensor.shape,
    valuesOf(x.tensor).map((value, i) => term(value, errors[i]!)),
  );
}

export function reductionErrors(
  op: OpOfKind<"reduce" | "cumulative">,
  x: Estimate,
  result: StoredTensor,
): Float64Array | undefined {
  return foldErrors({
    reduction: op.reduction,
    data: [x],
    result,
    over: (reduction, term) =>
      evaluate({ ...op, reduction } as typeof op, [termsOf(x, term)])[0]!.storage as Float64Array,
    longestChain: op.kind === "reduce" ? LONGEST_CHAIN : Infinity,
    stepError: precisionOf(result.dtype).ulp,
  });
}

const SCATTER_REDUCTIONS = { sum: "add", prod: "mul", max: "max", min: "min" } as const;

/** The order is fixed, so exact data gives exact results. */
export function scatterErrors(
  op: OpOfKind<"scatterAlong">,
  inputs: readonly Estimate[],
  result: StoredTensor,
): Float64Array | undefined {
  const data = inputs.slice(0, 2);
  if (data.every(({ errors }) => !errors)) return undefined;
  const indices = inputs.slice(2).map(({ tensor }) => tensor);
  const over: Fold["over"] = (reduction, term) =>
    evaluate({ ...op, reduction: SCATTER_REDUCTIONS[reduction] }, [
      ...data.map((x) => termsOf(x, term)),
      ...indices,
    ])[0]!.storage as Float64Array;
  const { dtype } = result;
  return foldErrors({
    reduction: op.reduction === "add" ? "sum" : op.reduction === "mul" ? "prod" : (op.reduction as Reduction),
    data,
    result,
    over,
    longestChain: Infinity,
    stepError: isHalf(dtype) ? 2 ** (dtype === "f16" ? -10 : -7) : precisionOf(dtype).ulp,
  });
}

export function matmulErrors(a: Estimate, b: Estimate, result: StoredTensor): Float64Array | undefined {
  type Term = Parameters<typeof termsOf>[1];
  const product = (left: Term, right: Term) =>
    evaluate({ kind: "matmul" }, [termsOf(a, left), termsOf(b, right)])[0]!.storage as Float64Array;
  const isExact = !a.errors && !b.errors;
  if (isExact && !isFloat(result.dtype)) return undefined;

  const itself: Term = (value) => value;
  const reach: Term = (value, error) => magnitude(value) + error;
  // An infinity times an inexact number could have either sign.
  const doubt: Term = (value, error) => (Math.abs(value) === Infinity ? OPEN : error);
  const [fromLeft, fromRight] = isExact ? [] : [product(doubt, reach), product(reach, doubt)];
  const inherited = (i: number) => (isExact ? 0 : fromLeft![i]! + fromRight![i]!);
  if (!isFloat(result.dtype)) return fromLeft!.map((_, i) => (inherited(i) === 0 ? 0 : OPEN));

  const totals = product(reach, reach);
  const grain = grainOf(a) * grainOf(b);
  const relative = Math.min(a.tensor.shape.at(-1)!, LONGEST_CHAIN) * precisionOf(result.dtype).ulp;
  return errorsAround(
    result,
    product(itself, itself),
    (i) => inherited(i) + summingError(result.dtype, totals[i]!, grain, relative),
  );
}
