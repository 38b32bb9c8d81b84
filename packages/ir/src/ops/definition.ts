import type { Builder } from "../builder/builder.ts";
import type { Scalar } from "../data/scalar.ts";
import type { StoredTensor } from "../data/tensor.ts";
import type { DType } from "../types/dtype.ts";
import type { Shape } from "../types/shape.ts";
import type { AttributeType } from "./attributes.ts";
import type { NoRules, Rules, SubgraphRules } from "./transform-rules.ts";

/** Whatever a builder takes and returns: a graph's `Value`, or a lazy tensor's node. */
export interface Operand {
  readonly shape: Shape;
}

/** An op's inputs. Their number is checked before any rule runs, so a rule may destructure as many as it has. */
export type Inputs<T> = readonly [T, T, T, T, T, ...T[]];

/** The attributes of an op that has none. */
export type NoAttributes = Record<never, never>;

/** The rules that every op has. `A` is its attributes. */
export interface Definition<A> {
  readonly attributes: { readonly [Name in keyof A]: AttributeType<A[Name]> };
  /** The number of inputs, or the least number. */
  readonly arity: number | { readonly atLeast: number } | ((op: A) => number | { readonly atLeast: number });
  /** The shape of each result. Its errors need not name the op: the caller adds that. */
  infer(inputs: Inputs<Shape>, op: A): Shape | readonly Shape[];
}

/** An op with a meaning of its own. One that has no inputs needs nothing more. */
export interface Evaluated<A> extends Definition<A> {
  /** The reference meaning. `result` is what `infer` gave, and no dim in it or in `op` is symbolic. */
  evaluate(inputs: Inputs<StoredTensor>, op: A, result: Shape): StoredTensor | readonly StoredTensor[];
}

/** An op that every device implements. */
export type Primitive<A> = Evaluated<A> & Rules<A>;

/** A function of one element from each operand. */
export type ScalarFunction = (...operands: Scalar[]) => Scalar;

/** A primitive that computes each element from the operands' elements at the same place. */
export type ElementwisePrimitive<A> = Primitive<A> & {
  /** The meaning for one element, before it is rounded or wrapped to the result's dtype. */
  scalar(firstOperand: DType, op: A): ScalarFunction;
};

/** An op that is defined by other ops. */
export interface Decomposed<A> extends Definition<A> {
  /** Set when the decomposition rounds more than once: half inputs then reach it as f32, and its results round once. */
  readonly widensHalves?: boolean;
  decompose(g: Builder<Operand>, inputs: Inputs<Operand>, op: A): Operand | readonly Operand[];
}

/** Transforms go through the decomposition, unless there are better rules. */
export type Composite<A> = Decomposed<A> & (NoRules | Rules<A> | SubgraphRules<A>);

/** An op that runs subgraphs. The runtime does that for every device. */
export type Control<A> = Definition<A> & SubgraphRules<A>;

// A family of ops is an interface from kinds to attributes, and a table of one of these types. A kind
// without a record, or a record without a rule, is a type error.
export type Sources<Family> = { readonly [Kind in keyof Family]: Evaluated<Family[Kind]> };
export type Primitives<Family> = { readonly [Kind in keyof Family]: Primitive<Family[Kind]> };
export type ElementwisePrimitives<Family> = { readonly [Kind in keyof Family]: ElementwisePrimitive<Family[Kind]> };
export type Composites<Family> = { readonly [Kind in keyof Family]: Composite<Family[Kind]> };
export type Controls<Family> = { readonly [Kind in keyof Family]: Control<Family[Kind]> };

/** The union of a family's ops, discriminated by `kind`. */
export type OpsOf<Family> = { [Kind in keyof Family]: Readonly<{ kind: Kind } & Family[Kind]> }[keyof Family];
