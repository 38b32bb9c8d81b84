import { type DType, type ElementwiseKind, type ElementwiseOp, isFloat, type Scalar } from "@rlx/ir";
import { erf } from "../math/erf.ts";
import { exp, expm1, tanh } from "../math/exponential.ts";
import { abs } from "../math/floats.ts";
import { log, log1p } from "../math/logarithm.ts";
import { pow } from "../math/power.ts";
import { fmod } from "../math/remainder.ts";
import { atan2, cos, sin } from "../math/trigonometric.ts";
import type { Builder, Vector } from "../vector/builder.ts";
import type { VectorOperation } from "../vector/program.ts";
import { castElements } from "./casts.ts";
import { integerQuotient, integerRemainder } from "./division.ts";
import { integerAbs, integerPow, type ShiftKind, shiftByLanes, shiftByLiteral } from "./integers.ts";
import { constantElements, normalize } from "./lanes.ts";
import { atMost, differs, type Extreme, extreme, extremeWithLiteral, lessThan, not } from "./ordering.ts";

export { castElements, constantElements, normalize };

/** Canonical lanes of a dtype. */
export interface Elements {
  readonly dtype: DType;
  readonly vector: Vector;
  /** The value of every lane, where it is known while the kernel is built. Some operations are then much shorter. */
  readonly literal?: Scalar | undefined;
}

type Meaning = (k: Builder, ...operands: Elements[]) => Vector;
type LaneFunction = (k: Builder, ...vectors: Vector[]) => Vector;
type DTypeFunction = (k: Builder, dtype: DType, ...vectors: Vector[]) => Vector;

const vectorsOf = (operands: Elements[]): Vector[] => operands.map(({ vector }) => vector);

const onLanes =
  (apply: LaneFunction): Meaning =>
  (k, ...operands) =>
    apply(k, ...vectorsOf(operands));

const withDType =
  (apply: DTypeFunction): Meaning =>
  (k, ...operands) =>
    apply(k, operands[0]!.dtype, ...vectorsOf(operands));

const instruction = (operation: VectorOperation): Meaning => onLanes((k, ...vectors) => k.op(operation, ...vectors));

const floatOrInteger = (float: LaneFunction, integer: DTypeFunction): Meaning =>
  withDType((k, dtype, ...vectors) => (isFloat(dtype) ? float(k, ...vectors) : integer(k, dtype, ...vectors)));

/** For a result that may leave its dtype. */
const normalized =
  (meaning: Meaning): Meaning =>
  (k, ...operands) =>
    normalize(k, operands[0]!.dtype, meaning(k, ...operands));

const comparison = (test: DTypeFunction): Meaning =>
  withDType((k, dtype, a, b) => k.convert(test(k, dtype, a, b), "i32"));

const shift =
  (kind: ShiftKind): Meaning =>
  (k, { dtype, vector }, count) =>
    count.literal === undefined
      ? shiftByLanes(k, kind, dtype, vector, count.vector)
      : shiftByLiteral(k, kind, dtype, vector, count.literal);

const pick =
  (which: Extreme): Meaning =>
  (k, a, b) => {
    const [x, bound] = a.literal === undefined ? [a, b] : [b, a];
    return isFloat(x.dtype) && bound.literal !== undefined
      ? extremeWithLiteral(k, which, x.vector, Number(bound.literal))
      : extreme(k, which, x.dtype, x.vector, bound.vector);
  };

const MEANINGS: Record<Exclude<ElementwiseKind, "cast" | "bounded">, Meaning> = {
  neg: floatOrInteger(
    (k, x) => k.op("xor", x, -0),
    (k, dtype, x) => normalize(k, dtype, k.sub(0, x)),
  ),
  abs: floatOrInteger(abs, (k, dtype, x) => normalize(k, dtype, integerAbs(k, dtype, x))),
  floor: instruction("floor"),
  ceil: instruction("ceil"),
  round: instruction("round"),
  sqrt: normalized(instruction("sqrt")),
  exp: normalized(onLanes(exp)),
  expm1: normalized(onLanes(expm1)),
  log: normalized(onLanes(log)),
  log1p: normalized(onLanes(log1p)),
  sin: normalized(onLanes(sin)),
  cos: normalized(onLanes(cos)),
  tanh: normalized(onLanes(tanh)),
  erf: normalized(onLanes(erf)),
  not: normalized(onLanes(not)),
  and: instruction("and"),
  or: instruction("or"),
  xor: instruction("xor"),
  add: normalized(instruction("add")),
  sub: normalized(instruction("sub")),
  mul: normalized(instruction("mul")),
  div: normalized(floatOrInteger((k, a, b) => k.div(a, b), integerQuotient)),
  rem: floatOrInteger(fmod, integerRemainder),
  pow: normalized(floatOrInteger(pow, integerPow)),
  atan2: normalized(onLanes(atan2)),
  maximum: pick("max"),
  minimum: pick("min"),
  shiftLeft: normalized(shift("shiftLeft")),
  shiftRight: shift("shiftRight"),
  eq: comparison((k, _, a, b) => k.compare("eq", a, b)),
  ne: comparison((k, _, a, b) => differs(k, a, b)),
  lt: comparison(lessThan),
  le: comparison(atMost),
  where: onLanes((k, condition, a, b) => k.select(condition, a, b)),
};

const EXPENSIVE: readonly ElementwiseKind[] = [
  "div",
  "rem",
  "sqrt",
  "pow",
  "exp",
  "expm1",
  "log",
  "log1p",
  "sin",
  "cos",
  "tanh",
  "erf",
  "atan2",
];

/** Every elementwise primitive but `bounded`. A zero integer divisor gives any value, and is the caller's to report. */
export function applyElementwise(k: Builder, op: ElementwiseOp, operands: readonly Elements[]): Vector {
  if (op.kind === "bounded") throw new Error("bounded needs its limits, which only a schedule has");
  if (op.kind === "cast") return castElements(k, operands[0]!.vector, operands[0]!.dtype, op.dtype);
  return MEANINGS[op.kind](k, ...operands);
}

/** Whether a result costs more than a handful of instructions, and so is worth keeping rather than computing twice. */
export const isExpensive = (kind: ElementwiseKind): boolean => EXPENSIVE.includes(kind);
