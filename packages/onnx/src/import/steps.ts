import type { Dim, Graph, Shape, StoredTensor } from "@rlx/ir";

// An import is a series of steps. Most models have a few comparisons and then one stage. A step whose answer differs
// from run to run leads to a different rest of the series for each answer.
//
// A run keeps its tensors in numbered slots: the weights, then the inputs, then whatever steps make.

/** Asks how two sizes compare. `likely` is the answer that is assumed at load, when no input has been seen. */
export interface Comparison {
  readonly kind: "compare";
  readonly relation: "equal" | "atMost";
  readonly left: Dim;
  readonly right: Dim;
  readonly likely: boolean;
}

/** Gives a new symbol the lesser of two sizes. */
export interface Least {
  readonly kind: "least";
  readonly symbol: string;
  readonly left: Dim;
  readonly right: Dim;
}

/** Runs a graph. */
export interface Stage {
  readonly kind: "stage";
  readonly graph: Graph;
  /** For each input and param: a slot, or a symbol, whose size an empty u8 tensor of `[size, 0]` brings in. */
  readonly sources: readonly (number | string)[];
  readonly results: readonly number[];
}

export type HostFunction = (inputs: StoredTensor[]) => StoredTensor[];

/** Computes on the host. The results give their sizes to the new symbols in `shapes`. */
export interface HostCall {
  readonly kind: "host";
  readonly compute: HostFunction;
  readonly inputs: readonly number[];
  readonly results: readonly number[];
  readonly shapes: readonly Shape[];
  /** The node that needs it, for an error. */
  readonly place: string;
}

/** A model's input or output: a tensor, a sequence, or an optional value that is absent. */
export type Nested<T> = T | readonly T[] | null;

export type Step =
  | Comparison
  | Least
  | Stage
  | HostCall
  /** Asks for the sizes of symbols. */
  | { readonly kind: "pin"; readonly symbols: readonly string[] }
  /** Asks for the data in a slot. */
  | { readonly kind: "read"; readonly slot: number; readonly place: string }
  | { readonly kind: "end"; readonly outputs: readonly Nested<number>[] };

export type Answer = boolean | readonly number[] | StoredTensor | undefined;

export type Importing<Result> = Generator<Step, Result, Answer>;

/**
 * Thrown by whatever needs an answer in the middle of a node. Once `settle` has taken its steps, the node is imported
 * again. This keeps operators plain functions.
 */
export class Question {
  readonly settle: () => Importing<void>;

  constructor(settle: () => Importing<void>) {
    this.settle = settle;
  }
}
