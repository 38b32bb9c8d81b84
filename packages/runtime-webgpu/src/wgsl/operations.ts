import { type DType, type ElementwiseKind, isSigned, type Reduction } from "@rlx/ir";
import { fit, typeOf } from "./values.ts";

type Spelling = (a: string, b: string) => string;
export type Operation = Exclude<ElementwiseKind, "cast" | "bounded" | "where">;
type Spellings = { readonly [Kind in Operation]?: Spelling };

const unary = (name: string) => (x: string) => `${name}(${x})`;
const binary = (name: string) => (a: string, b: string) => `${name}(${a}, ${b})`;
const infix = (operator: string) => (a: string, b: string) => `(${a} ${operator} ${b})`;

const FLOAT: Spellings = {
  neg: unary("negate"),
  abs: unary("absolute"),
  floor: (x) => `opaque(floor(unflushable(${x})))`,
  ceil: (x) => `opaque(ceil(unflushable(${x})))`,
  round: (x) => `opaque(round(${x}))`,
  sqrt: unary("squareRoot"),
  exp: (x) => `opaque(exponential(${x}))`,
  expm1: (x) => `opaque(expMinusOne(${x}))`,
  log: unary("logarithm"),
  log1p: (x) => `opaque(logOfOnePlus(${x}))`,
  sin: unary("sine"),
  cos: (x) => `shiftedSine(${x}, 1u)`,
  tanh: unary("hyperbolicTangent"),
  erf: unary("errorFunction"),
  add: binary("add"),
  sub: (a, b) => `add(${a}, negate(${b}))`,
  mul: binary("multiply"),
  div: binary("divide"),
  rem: binary("remainder"),
  pow: (a, b) => `opaque(power(${a}, ${b}))`,
  atan2: binary("angle"),
  maximum: binary("maximum"),
  minimum: binary("minimum"),
  eq: binary("equal"),
  ne: (a, b) => `!equal(${a}, ${b})`,
  lt: binary("less"),
  le: binary("lessOrEqual"),
};

const BITWISE: Spellings = { not: (x) => `(~${x})`, and: infix("&"), or: infix("|"), xor: infix("^") };

function oneWord(type: "i32" | "u32"): Spellings {
  // WGSL takes a shift's count modulo 32.
  const shift = (operator: string) => (a: string, b: string) =>
    `select(${a} ${operator} u32(${b}), ${type}(), u32(${b}) > 31u)`;
  return {
    ...BITWISE,
    neg: (x) => `(${type}() - ${x})`,
    abs: unary("abs"),
    add: infix("+"),
    sub: infix("-"),
    mul: infix("*"),
    div: infix("/"),
    rem: infix("%"),
    pow: binary(type === "i32" ? "signedPower32" : "power32"),
    maximum: binary("max"),
    minimum: binary("min"),
    shiftLeft: shift("<<"),
    shiftRight: type === "i32" ? (a, b) => `(${a} >> min(u32(${b}), 31u))` : shift(">>"),
    eq: infix("=="),
    ne: infix("!="),
    lt: infix("<"),
    le: infix("<="),
  };
}

function twoWords(signed: boolean): Spellings {
  const [less, divide] = [binary(signed ? "signedLess64" : "less64"), binary(signed ? "signedDivide64" : "divide64")];
  return {
    ...BITWISE,
    neg: (x) => `negateIf64(${x}, true)`,
    abs: (x) => (signed ? `absolute64(${x})` : x),
    add: binary("add64"),
    sub: binary("subtract64"),
    mul: binary("multiply64"),
    div: (a, b) => `${divide(a, b)}.xy`,
    rem: (a, b) => `${divide(a, b)}.zw`,
    pow: binary(signed ? "signedPower64" : "power64"),
    maximum: (a, b) => `select(${a}, ${b}, ${less(a, b)})`,
    minimum: (a, b) => `select(${a}, ${b}, ${less(b, a)})`,
    shiftLeft: binary("shiftLeft64"),
    shiftRight: binary(signed ? "signedShiftRight64" : "shiftRight64"),
    eq: (a, b) => `all(${a} == ${b})`,
    ne: (a, b) => `any(${a} != ${b})`,
    lt: less,
    le: (a, b) => `!${less(b, a)}`,
  };
}

const SPELLINGS = { f32: FLOAT, i32: oneWord("i32"), u32: oneWord("u32"), i64: twoWords(true), u64: twoWords(false) };
const COMPARISONS: ReadonlySet<Operation> = new Set(["eq", "ne", "lt", "le"]);

/** An elementwise op on operands of `dtype`. An operand may be spelled out twice, so each should be a name. */
export function operate(kind: Operation, dtype: DType, a: string, b = ""): string {
  const type = typeOf(dtype);
  const result = SPELLINGS[type === "vec2u" ? (isSigned(dtype) ? "i64" : "u64") : type][kind]!(a, b);
  return COMPARISONS.has(kind) ? `u32(${result})` : fit(dtype, result);
}

const STEPS = { sum: "add", prod: "mul", max: "maximum", min: "minimum" } as const;

/** One step of a reduction. */
export const combine = (reduction: Reduction, dtype: DType, a: string, b: string): string =>
  operate(STEPS[reduction], dtype, a, b);
