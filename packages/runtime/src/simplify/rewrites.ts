import { type Builder, isElementwise, isFloat, isHalf, type Shape, sameShape } from "@rlx/ir";
import { type Lowered, type LoweredOp, literalOf } from "./lowered.ts";

interface Site<Kind extends LoweredOp["kind"]> {
  readonly g: Builder<Lowered>;
  readonly op: LoweredOp & { kind: Kind };
  readonly inputs: readonly Lowered[];
  /** The first two inputs. */
  readonly a: Lowered;
  readonly b: Lowered;
  readonly shape: Shape;
}

/** Gives a simpler value with the same meaning, NaN, infinities and the sign of zero included, or nothing. */
type Rewrite<Kind extends LoweredOp["kind"]> = (site: Site<Kind>) => Lowered | undefined | false;

const hasShape = (value: Lowered, shape: Shape): boolean => sameShape(value.shape, shape);

/** The range keeps the reciprocal normal in every float type. */
const hasExactReciprocal = (x: number): boolean =>
  Math.abs(Math.log2(Math.abs(x))) <= 14 && 2 ** Math.round(Math.log2(Math.abs(x))) === Math.abs(x);

function power({ g, a, b, shape: { dtype } }: Site<"pow">): Lowered | undefined {
  const exponent = literalOf(b);
  if (exponent === 1) return a;
  if (exponent === 2) return g.mul(a, a);
  // A half type would round twice.
  if (exponent === 3 && !isHalf(dtype)) return g.mul(g.mul(a, a), a);
  if (exponent === -1 && isFloat(dtype)) return g.div(g.constant(1, dtype), a);
  if (exponent !== 0.5) return undefined;
  // Unlike a square root, pow gives +0 for -0 and +Infinity for -Infinity.
  const isNegativeInfinity = g.eq(a, g.constant(-Infinity, dtype));
  return g.abs(g.where(isNegativeInfinity, a, g.sqrt(a)));
}

const REWRITES: { readonly [Kind in LoweredOp["kind"]]?: Rewrite<Kind> } = {
  mul: ({ a, b }) => (literalOf(b) === 1 ? a : literalOf(a) === 1 && b),
  div: ({ g, a, b, shape: { dtype } }) => {
    const divisor = literalOf(b);
    if (divisor === 1) return a;
    return isFloat(dtype) && !!divisor && hasExactReciprocal(divisor) && g.mul(a, g.constant(1 / divisor, dtype));
  },
  sub: ({ a, b }) => Object.is(literalOf(b), 0) && a,
  pow: power,
  neg: ({ a }) => a.op.kind === "neg" && a.inputs[0],
  not: ({ a }) => a.op.kind === "not" && a.inputs[0],
  cast: ({ op, a }) => op.dtype === a.shape.dtype && a,
  where: ({ a, inputs, shape }) => {
    const chosen = a.op.kind === "literal" && inputs[a.op.value ? 1 : 2]!;
    return chosen && hasShape(chosen, shape) && chosen;
  },
  reshape: ({ g, op, a, shape }) => (hasShape(a, shape) ? a : a.op.kind === "reshape" && g.op(op, a.inputs)),
  transpose: ({ g, op, a, shape }) => {
    const moved = op.permutation.filter((axis) => a.shape.dims[axis] !== 1);
    if (moved.every((axis, i) => i === 0 || axis > moved[i - 1]!)) return g.reshape(a, shape.dims);
    if (a.op.kind !== "transpose") return undefined;
    const first = a.op.permutation;
    return g.op({ kind: "transpose", permutation: op.permutation.map((axis) => first[axis]!) }, a.inputs);
  },
  expand: ({ a, shape }) => hasShape(a, shape) && a,
  slice: ({ op, a, shape }) => hasShape(a, shape) && op.steps.every((step) => step === 1) && a,
  pad: ({ a, shape }) => hasShape(a, shape) && a,
  concat: ({ a, inputs }) => inputs.length === 1 && a,
};

/** The literal that fills a value, such as a constant of one element or a broadcast number. */
function fillOf(g: Builder<Lowered>, value: Lowered): Lowered {
  const { op, inputs, shape } = value;
  if (op.kind === "constant" && shape.numElements === 1) return g.reshape(value, []);
  return op.kind === "expand" && inputs[0]!.op.kind === "literal" ? inputs[0]! : value;
}

/** Literals are what the other rules look for, and what equal work is told by. */
function withLiterals(g: Builder<Lowered>, op: LoweredOp, inputs: readonly Lowered[], shape: Shape): Lowered | false {
  if (!isElementwise(op)) return false;
  const plain = inputs.map((input) => fillOf(g, input));
  return plain.some((input, i) => input !== inputs[i]) && g.expand(g.op(op, plain), shape.dims);
}

export function rewrite(
  g: Builder<Lowered>,
  op: LoweredOp,
  inputs: readonly Lowered[],
  shape: Shape,
): Lowered | undefined {
  const rule = REWRITES[op.kind] as Rewrite<LoweredOp["kind"]> | undefined;
  return (
    withLiterals(g, op, inputs, shape) || rule?.({ g, op, inputs, a: inputs[0]!, b: inputs[1]!, shape }) || undefined
  );
}
