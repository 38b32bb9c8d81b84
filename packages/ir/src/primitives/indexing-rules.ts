import type { Builder } from "../builder/builder.ts";
import { moveAxis, nextAxis, withBatch } from "../ops/batching.ts";
import { broadcast } from "../ops/checks.ts";
import type { Operand } from "../ops/definition.ts";
import { isExtreme, only, zeros } from "../ops/derivatives.ts";
import type { BatchRule, BatchSite, DerivativeRule, TransposeRule } from "../ops/transform-rules.ts";
import { dims } from "../types/dims.ts";
import type { Shape } from "../types/shape.ts";
import type { IndexingOps, ScatterReduction } from "./indexing.ts";

// How gathers and scatters are differentiated and batched.

type Gather = IndexingOps["gatherAlong"];
type Scatter = IndexingOps["scatterAlong"];

/** Reads and writes at one set of indices. */
class Places {
  readonly #g: Builder<Operand>;
  readonly #axes: readonly number[];
  readonly #indices: readonly Operand[];

  constructor(g: Builder<Operand>, axes: readonly number[], indices: readonly Operand[]) {
    this.#g = g;
    this.#axes = axes;
    this.#indices = indices;
  }

  read(data: Operand): Operand {
    return this.#g.op({ kind: "gatherAlong", axes: this.#axes }, [data, ...this.#indices]);
  }

  write(reduction: ScatterReduction, data: Operand, updates: Operand): Operand {
    return this.#g.op({ kind: "scatterAlong", axes: this.#axes, reduction }, [data, updates, ...this.#indices]);
  }

  /** Which updates no later one overwrites. */
  survivors(data: Shape): Operand {
    const g = this.#g;
    const joint = jointDims(this.#indices);
    const order = g.reshape(g.iota(dims.product(joint)), joint);
    const table = joint.map((size, axis) => (this.#axes.includes(axis) ? data.dims[axis]! : size));
    return g.eq(this.read(this.write("none", g.full(table, 0, "i32"), order)), order);
  }
}

function jointDims(indices: readonly Operand[]): Shape["dims"] {
  return indices.map(({ shape }) => shape).reduce(broadcast).dims;
}

export const transposeGather: TransposeRule<Gather> = (g, cotangent, [, ...indices], { axes }) => [
  () => ({ addTo: (total) => new Places(g, axes, indices).write("add", total, cotangent) }),
];

/** For the data and for the updates, the product of the other factors that meet in the same element of `y`. */
function otherFactors(g: Builder<Operand>, places: Places, data: Operand, updates: Operand, y: Operand): Operand[] {
  const [zero, one, two] = [0, 1, 2].map((n) => g.like(y, n)) as [Operand, Operand, Operand];
  const combined = (reduction: ScatterReduction, term: (x: Operand, isZero: Operand) => Operand): Operand =>
    places.write(reduction, term(data, g.eq(data, zero)), term(updates, g.eq(updates, zero)));
  const ofNonZeros = combined("mul", (x, isZero) => g.where(isZero, one, x));
  const zeroCount = combined("add", (_, isZero) => g.cast(isZero, y.shape.dtype));
  // This is zero, but its derivative is what a second derivative needs where two zeros meet.
  const sumOfZeros = combined("add", (x, isZero) => only(g, isZero, x));
  const others = (x: Operand, at: (whole: Operand) => Operand): Operand => {
    const [isZero, count] = [g.eq(x, zero), at(zeroCount)];
    const otherZeros = g.where(g.eq(count, one), one, only(g, g.eq(count, two), g.sub(at(sumOfZeros), x)));
    return g.where(isZero, g.mul(at(ofNonZeros), otherZeros), g.div(at(y), g.where(isZero, one, x)));
  };
  return [others(data, (whole) => whole), others(updates, (whole) => places.read(whole))];
}

export const scatterDerivative: DerivativeRule<Scatter> = (g, site, { axes, reduction }) => {
  const [data, updates, ...indices] = site.inputs;
  const [y] = site.outputs;
  const places = new Places(g, axes, indices);
  const combine = (how: ScatterReduction, weigh: (t: Operand, n: number) => Operand): Operand => {
    const [first, second] = [data, updates].map((x, n) => {
      const t = site.tangents[n];
      return t ? weigh(t, n) : zeros(g, x.shape);
    });
    return how === "add" && !site.tangents[1] ? first! : places.write(how, first!, second!);
  };
  if (reduction === "none" || reduction === "add") return combine(reduction, (t) => t);
  if (reduction === "mul") {
    const others = otherFactors(g, places, data, updates, y);
    return combine("add", (t, n) => g.mul(t, others[n]!));
  }
  // Ties share evenly.
  const isChosen = [isExtreme(g, data, y), isExtreme(g, updates, places.read(y))] as const;
  const ties = places.write("add", g.cast(isChosen[0], y.shape.dtype), g.cast(isChosen[1], y.shape.dtype));
  return g.div(
    combine("add", (t, n) => only(g, isChosen[n]!, t)),
    ties,
  );
};

export const transposeScatter: TransposeRule<Scatter> = (g, cotangent, [data, updates, ...indices], op) => {
  const places = new Places(g, op.axes, indices);
  if (op.reduction === "add") return [() => cotangent, () => places.read(cotangent)];
  if (op.reduction !== "none") return [];
  return [
    () => places.write("none", cotangent, zeros(g, updates.shape)),
    () => only(g, places.survivors(data.shape), places.read(cotangent)),
  ];
};

/** The places for a batch. The first `skipped` inputs are not indices. */
function batchedPlaces(g: Builder<Operand>, site: BatchSite, axes: readonly number[], skipped: number): Places {
  const indices = site.inputs.slice(skipped).map((x, n) => (site.isBatched[skipped + n] ? x : g.unsqueeze(x, 0)));
  return new Places(g, axes.map(nextAxis), indices);
}

export const batchGather: BatchRule<Gather> = (g, site, { axes }) => {
  const { inputs, isBatched, size } = site;
  const [data] = inputs;
  if (isBatched[0]) return batchedPlaces(g, site, axes, 1).read(data);

  // The batch joins an indexed axis. Repeating a shared table instead would give each member a gradient of its size.
  const axis = axes[0]!;
  const indices = inputs.slice(1).map((x, n) => withBatch(g, x, isBatched[n + 1]!, size));
  const count = jointDims(indices)[axis + 1]!;
  const joined = indices.map((x) =>
    g.flatten(moveAxis(g, g.expand(x, x.shape.dims.with(axis + 1, count)), 0, axis), axis, axis + 1),
  );
  const picked = new Places(g, axes, joined).read(data);
  return moveAxis(g, g.reshape(picked, picked.shape.dims.toSpliced(axis, 1, size, count)), axis, 0);
};

export const batchScatter: BatchRule<Scatter> = (g, site, { axes, reduction }) => {
  const whole = (n: number): Operand => withBatch(g, site.inputs[n]!, site.isBatched[n]!, site.size);
  return batchedPlaces(g, site, axes, 2).write(reduction, whole(0), whole(1));
};
