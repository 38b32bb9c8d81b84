import type { Builder } from "../builder/builder.ts";
import type { RlxError } from "../errors.ts";
import type { Graph } from "../graph/graph.ts";
import type { Dim } from "../types/dims.ts";
import type { Shape } from "../types/shape.ts";
import type { Inputs, Operand } from "./definition.ts";

// What an op tells the transforms: its derivative, its transpose if it is linear, and how it works on a batch.

/** A tangent or a cotangent. Undefined stands for zeros, so that nothing is spent on them. */
export type Tangent<V = Operand> = V | undefined;

/** A computation, written against any builder. A transform runs it with a builder of its own. */
export type Program<G = Builder<Operand>> = (g: G, inputs: readonly Operand[]) => readonly Operand[];

/** The builder that a program gets while it is being differentiated. */
export interface Differentiating extends Builder<Operand> {
  /** `x` with its own derivative, but with a value that was saved earlier and need not be computed again. */
  withValue(x: Operand, saved: Operand): Operand;
}

/** A program's outputs, and their tangents. */
export interface Pushed<V = Operand> {
  readonly outputs: readonly V[];
  readonly tangents: readonly Tangent<V>[];
}

/** A program's outputs, and the map from their cotangents to those of its inputs, which may be used many times. */
export interface Linearized<V = Operand> {
  readonly outputs: readonly V[];
  pullback(cotangents: readonly Tangent<V>[]): readonly Tangent<V>[];
}

/** A program's outputs. Those that differ across the batch have it as their first axis. */
export interface Batched<V = Operand> {
  readonly outputs: readonly V[];
  readonly isBatched: readonly boolean[];
}

/** The transforms themselves, for the rules that apply them to a subgraph. */
export interface Transforms {
  subgraph(name: string, inputs: readonly Shape[], program: Program): Graph;
  jvp(g: Builder<Operand>, program: Program, inputs: readonly Operand[], tangents: readonly Tangent[]): Pushed;
  vjp(
    g: Builder<Operand>,
    program: Program<Differentiating>,
    inputs: readonly Operand[],
    isActive: readonly boolean[],
  ): Linearized;
  vmap(
    g: Builder<Operand>,
    program: Program,
    inputs: readonly Operand[],
    isBatched: readonly boolean[],
    size: Dim,
  ): Batched;
}

interface Site {
  readonly inputs: Inputs<Operand>;
  readonly transforms: Transforms;
}

/** An op's inputs, at least one of which has a tangent. */
export interface TangentSite extends Site {
  readonly tangents: Inputs<Tangent>;
}

export interface DerivativeSite extends TangentSite {
  readonly outputs: Inputs<Operand>;
  /** The tangents of another program that computes the same from the same inputs. Its values are dropped. */
  through(program: Program): readonly Tangent[];
}

/**
 * Gives the tangent of each result, which need only broadcast to it, by ops that are linear in the inputs' tangents.
 * An error in their place is thrown only if the derivative turns out to be needed.
 */
export type DerivativeRule<A = unknown> = (
  g: Builder<Operand>,
  site: DerivativeSite,
  op: A,
) => Tangent | readonly Tangent[] | RlxError;

/** A part of an input's cotangent. The forms other than a plain value let many parts be summed cheaply. */
export type Contribution =
  /** Axes along which the input was broadcast are summed afterwards. */
  | Operand
  /** Zeros, but for a block along one axis. */
  | { readonly block: Operand; readonly axis: number; readonly start: Dim }
  | { addTo(total: Operand): Operand };

/**
 * For each input in which an op is linear, a function that gives its share of the cotangent. Only those of the inputs
 * that were tangents are called, and of such inputs nothing but the shape may be used.
 */
export type TransposeRule<A = unknown> = (
  g: Builder<Operand>,
  cotangent: Operand,
  inputs: Inputs<Operand>,
  op: A,
) => readonly ((() => Contribution) | undefined)[];

/** An op's inputs, at least one of which has the batch as an extra first axis. */
export interface BatchSite extends Site {
  readonly isBatched: Inputs<boolean>;
  readonly size: Dim;
}

/** Gives the results with the batch as their first axis. A composite may give undefined, to be decomposed. */
export type BatchRule<A = unknown> = (
  g: Builder<Operand>,
  site: BatchSite,
  op: A,
) => Operand | readonly Operand[] | undefined;

/** `"linear"` applies the op itself to the tangents of its float inputs. */
export type DerivativeRules<A> =
  | { readonly derivative: "linear"; readonly transpose: TransposeRule<A> }
  | { readonly derivative: "zero" | DerivativeRule<A>; readonly transpose?: TransposeRule<A> };

/** An op with a derivative of its own must survive batching, or it would be left with its decomposition's. */
export type Rules<A> = DerivativeRules<A> & { readonly batch: BatchRule<A> };

/** For a composite that is transformed through its decomposition. */
export interface NoRules {
  readonly derivative?: undefined;
  readonly transpose?: undefined;
  readonly batch?: undefined;
}

/** The rules of an op that holds subgraphs, which rebuild the op around transformed ones. */
export interface SubgraphRules<A> {
  jvp(g: Builder<Operand>, site: TangentSite, op: A): Pushed;
  vjp(g: Builder<Operand>, site: Site & { readonly isActive: readonly boolean[] }, op: A): Linearized;
  vmap(g: Builder<Operand>, site: BatchSite, op: A): Batched;
}
