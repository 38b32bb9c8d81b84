import { conversion, type Scalar } from "../data/scalar.ts";
import { indexFault } from "../errors.ts";
import * as attribute from "../ops/attributes.ts";
import { broadcast, broadcastPair, type Domain, requireDomain } from "../ops/checks.ts";
import type { ElementwisePrimitive, ElementwisePrimitives, NoAttributes, ScalarFunction } from "../ops/definition.ts";
import {
  floatPower,
  greater,
  integerPower,
  lesser,
  nonZero,
  roundHalfToEven,
  shiftCount,
} from "../reference/arithmetic.ts";
import { erf } from "../reference/erf.ts";
import { broadcastTo, fromValues, sizesOf, valuesOf } from "../reference/layout.ts";
import type { Dim } from "../types/dims.ts";
import { type DType, isBigInteger, isFloat } from "../types/dtype.ts";
import { withDType } from "../types/shape.ts";

type UnaryKind = "neg" | "abs" | "not" | "floor" | "ceil" | "round" | "sqrt";
type TranscendentalKind = "exp" | "expm1" | "log" | "log1p" | "sin" | "cos" | "tanh" | "erf";
type ArithmeticKind = "add" | "sub" | "mul" | "div" | "rem" | "pow" | "atan2" | "maximum" | "minimum";
type BitwiseKind = "and" | "or" | "xor" | "shiftLeft" | "shiftRight";
type ComparisonKind = "eq" | "ne" | "lt" | "le";
type PlainKind = UnaryKind | TranscendentalKind | ArithmeticKind | BitwiseKind | ComparisonKind | "where";

/** The elementwise primitives. Their operands broadcast. */
export interface ElementwiseOps extends Record<PlainKind, NoAttributes> {
  cast: { dtype: DType };
  /** An integer as i32. A value outside `[low, high]` is a fault, whose message starts with `what`. */
  bounded: { low: Dim; high: Dim; what: string };
}

/** Completes a record with the loop that applies its scalar meaning. */
function elementwise<A>(rules: Omit<ElementwisePrimitive<A>, "evaluate">): ElementwisePrimitive<A> {
  return {
    ...rules,
    evaluate: (inputs, op, result) => {
      const apply = rules.scalar(inputs[0].dtype, op);
      const [a, b, c] = inputs.map((x) => valuesOf(broadcastTo(x, sizesOf(result))));
      return fromValues(result.dtype, sizesOf(result), (values) => {
        for (let i = 0; i < values.length; i++) values[i] = apply(a![i]!, b ? b[i]! : 0, c ? c[i]! : 0);
      });
    },
  };
}

/** An op's meaning for each way that JavaScript holds an element. */
interface Meaning {
  readonly accepts: Domain;
  readonly float?: (a: number, b: number) => number;
  /** For bool and integers of up to 32 bits. Where it is missing, they go through `bigint`. */
  readonly integer?: (a: number, b: number) => number;
  readonly bigint?: (a: bigint, b: bigint) => bigint;
}

function meaningFor(dtype: DType, { float, integer, bigint }: Meaning): ScalarFunction {
  const direct = isFloat(dtype) ? float : isBigInteger(dtype) ? bigint : integer;
  return (direct as ScalarFunction | undefined) ?? ((a, b) => Number(BigInt.asIntN(32, bigint!(BigInt(a), BigInt(b)))));
}

/** One meaning for floats and for integers of up to 32 bits. */
function numbers(apply: (a: number, b: number) => number): Pick<Meaning, "float" | "integer"> {
  return { float: apply, integer: apply };
}

function unary(meaning: Meaning): ElementwisePrimitive<NoAttributes> {
  return elementwise({
    attributes: {},
    arity: 1,
    infer: ([x]) => requireDomain(x, meaning.accepts),
    scalar: (dtype) => meaningFor(dtype, meaning),
  });
}

function binary(meaning: Meaning): ElementwisePrimitive<NoAttributes> {
  return elementwise({
    attributes: {},
    arity: 2,
    infer: ([a, b]) => broadcastPair(a, b, meaning.accepts),
    scalar: (dtype) => meaningFor(dtype, meaning),
  });
}

function comparison(holds: (a: Scalar, b: Scalar) => boolean): ElementwisePrimitive<NoAttributes> {
  return elementwise({
    attributes: {},
    arity: 2,
    infer: ([a, b]) => withDType(broadcastPair(a, b, "any"), "bool"),
    scalar: () => (a, b) => (holds(a, b) ? 1 : 0),
  });
}

export const elementwiseOps: ElementwisePrimitives<ElementwiseOps> = {
  neg: unary({ accepts: "number", ...numbers((x) => -x), bigint: (x) => -x }),
  abs: unary({ accepts: "number", ...numbers(Math.abs), bigint: (x) => (x < 0n ? -x : x) }),
  floor: unary({ accepts: "float", float: Math.floor }),
  ceil: unary({ accepts: "float", float: Math.ceil }),
  round: unary({ accepts: "float", float: roundHalfToEven }),
  sqrt: unary({ accepts: "float", float: Math.sqrt }),
  exp: unary({ accepts: "float", float: Math.exp }),
  expm1: unary({ accepts: "float", float: Math.expm1 }),
  log: unary({ accepts: "float", float: Math.log }),
  log1p: unary({ accepts: "float", float: Math.log1p }),
  sin: unary({ accepts: "float", float: Math.sin }),
  cos: unary({ accepts: "float", float: Math.cos }),
  tanh: unary({ accepts: "float", float: Math.tanh }),
  erf: unary({ accepts: "float", float: erf }),

  add: binary({ accepts: "number", ...numbers((a, b) => a + b), bigint: (a, b) => a + b }),
  sub: binary({ accepts: "number", ...numbers((a, b) => a - b), bigint: (a, b) => a - b }),
  mul: binary({ accepts: "number", float: (a, b) => a * b, integer: Math.imul, bigint: (a, b) => a * b }),
  div: binary({
    accepts: "number",
    float: (a, b) => a / b,
    integer: (a, b) => Math.trunc(a / nonZero(b)),
    bigint: (a, b) => a / nonZero(b),
  }),
  rem: binary({
    accepts: "number",
    float: (a, b) => a % b,
    integer: (a, b) => a % nonZero(b),
    bigint: (a, b) => a % nonZero(b),
  }),
  pow: binary({ accepts: "number", float: floatPower, bigint: integerPower }),
  atan2: binary({ accepts: "float", float: Math.atan2 }),
  maximum: binary({ accepts: "any", ...numbers((a, b) => Math.max(a, b)), bigint: greater }),
  minimum: binary({ accepts: "any", ...numbers((a, b) => Math.min(a, b)), bigint: lesser }),

  not: unary({ accepts: "bits", integer: (x) => ~x, bigint: (x) => ~x }),
  and: binary({ accepts: "bits", integer: (a, b) => a & b, bigint: (a, b) => a & b }),
  or: binary({ accepts: "bits", integer: (a, b) => a | b, bigint: (a, b) => a | b }),
  xor: binary({ accepts: "bits", integer: (a, b) => a ^ b, bigint: (a, b) => a ^ b }),
  shiftLeft: binary({ accepts: "integer", bigint: (a, count) => a << shiftCount(count) }),
  shiftRight: binary({ accepts: "integer", bigint: (a, count) => a >> shiftCount(count) }),

  eq: comparison((a, b) => a === b),
  ne: comparison((a, b) => a !== b),
  lt: comparison((a, b) => a < b),
  le: comparison((a, b) => a <= b),

  where: elementwise({
    attributes: {},
    arity: 3,
    infer: ([condition, a, b]) =>
      broadcast(broadcastPair(a, b, "any"), requireDomain(condition, "bool", "the condition")),
    scalar: () => (condition, a, b) => (condition ? a : b),
  }),
  cast: elementwise({
    attributes: { dtype: attribute.dtype },
    arity: 1,
    infer: ([x], { dtype }) => withDType(x, dtype),
    scalar: (from, { dtype }) => conversion(from, dtype),
  }),
  bounded: elementwise({
    attributes: { low: attribute.dim, high: attribute.dim, what: attribute.text },
    arity: 1,
    infer: ([x]) => withDType(requireDomain(x, "integer"), "i32"),
    scalar: (_, op) => {
      const [low, high] = [op.low as number, op.high as number];
      return (x) => {
        if (x < low || x > high) throw indexFault(op.what, x, low, high);
        return Number(x);
      };
    },
  }),
};
