import { type Builder, type Dim, dims, isElementwise, type Shape } from "@rlx/ir";
import { isDeclared, isView, type Lowered, type LoweredOp } from "./lowered.ts";

/**
 * Moves transposes toward the outputs, so that what follows a computed value keeps that value's order in memory.
 * A convolution's product has its channels last, so this alone makes a whole conv net channels-last.
 */

/** Longer chains of views are taken to rest on a computed value, which bounds the search. */
const MOST_VIEWS = 8;

const sourceOf = (value: Lowered): Lowered => (value.op.kind === "transpose" ? value.inputs[0]! : value);
const inverse = (permutation: readonly number[]): number[] => permutation.map((_, axis) => permutation.indexOf(axis));

/** An argument's order is no better than any other, since nothing fuses with its maker. */
function isComputed(value: Lowered): boolean {
  let root = value;
  for (let depth = 0; depth < MOST_VIEWS && isView(root.op); depth++) root = root.inputs[0]!;
  return !isDeclared(root.op) && root.op.kind !== "constant";
}

/** The operand whose order an op should follow: of those that span the most axes, the last to be computed. */
function leaderOf(op: LoweredOp, inputs: readonly Lowered[], shape: Shape): Lowered | undefined {
  if (op.kind !== "concat" && !isElementwise(op)) return inputs[0];
  const spread = (input: Lowered): number =>
    input.shape.rank < shape.rank || sourceOf(input).op.kind === "expand"
      ? 0
      : input.shape.dims.filter((size) => size !== 1).length;
  const widest = inputs.reduce((most, input) => Math.max(most, spread(input)), 1);
  const matters = (input: Lowered): boolean => spread(input) === widest;
  const lateness = (input: Lowered): number => sourceOf(input).id + (input.op.kind === "transpose" ? 0 : 0.5);
  let leader: Lowered | undefined;
  // State that comes in and goes out, such as an optimizer's, should not be turned twice.
  if (inputs.some((input) => input.op.kind === "input" && matters(input))) return undefined;
  for (const input of inputs) {
    if (matters(input) && isComputed(input) && (!leader || lateness(input) > lateness(leader))) leader = input;
  }
  return leader;
}

/** The same op on the value under a transpose, and then the transpose, if that is possible and of use. */
export function sinkTranspose(
  g: Builder<Lowered>,
  op: LoweredOp,
  inputs: readonly Lowered[],
  shape: Shape,
): Lowered | undefined {
  if (!inputs.some((input) => input.op.kind === "transpose") || shape.numElements === 0) return undefined;
  const leader = leaderOf(op, inputs, shape);
  if (leader?.op.kind !== "transpose" || !isComputed(leader)) return undefined;
  const { permutation } = leader.op;
  const [source, back] = [sourceOf(leader), inverse(permutation)];
  const reordered = <T>(perAxis: readonly T[]): T[] => back.map((axis) => perAxis[axis]!);
  const turned = (x: Lowered, order: readonly number[]) => g.op({ kind: "transpose", permutation: order }, [x]);
  const alike = (x: Lowered): Lowered => {
    if (x.shape.rank === 0) return x;
    return turned(g.reshape(x, [...new Array<Dim>(shape.rank - x.shape.rank).fill(1), ...x.shape.dims]), back);
  };

  if (isElementwise(op)) return turned(g.op(op, inputs.map(alike)), permutation);
  switch (op.kind) {
    case "concat":
      return turned(g.op({ ...op, axis: permutation[op.axis]! }, inputs.map(alike)), permutation);
    case "pad":
      return turned(
        g.op({ ...op, before: reordered(op.before), after: reordered(op.after) }, [source, inputs[1]!]),
        permutation,
      );
    case "slice": {
      const sliced = { ...op, starts: reordered(op.starts), steps: reordered(op.steps), dims: reordered(op.dims) };
      return turned(g.op(sliced, [source]), permutation);
    }
    case "windows":
      return turned(g.op({ ...op, axis: permutation[op.axis]! }, [source]), [...permutation, permutation.length]);
    case "reduce": {
      const axes = op.axes.map((axis) => permutation[axis]!).sort((a, b) => a - b);
      const kept = permutation.filter((axis) => !axes.includes(axis));
      return turned(g.op({ ...op, axes }, [source]), ranksOf(kept));
    }
    case "reshape": {
      const orders = regrouped(source.shape.dims, permutation, shape.dims);
      if (!orders) return undefined;
      const sizes = orders.after.map((axis) => shape.dims[axis]!);
      return turned(g.reshape(turned(source, orders.before), sizes), inverse(orders.after));
    }
    default:
      return undefined;
  }
}

const ranksOf = (values: readonly number[]): number[] =>
  values.map((value) => values.filter((other) => other < value).length);

/**
 * Sorts the groups of axes that a reshape joins or splits, each by where its longest axis lies in memory. It gives the
 * order of the source's axes and of the result's, unless the groups are in that order already.
 */
function regrouped(
  source: readonly Dim[],
  permutation: readonly number[],
  target: readonly Dim[],
): { before: number[]; after: number[] } | undefined {
  const oldAxes = permutation.filter((axis) => source[axis] !== 1);
  const newAxes = [...target.keys()].filter((axis) => target[axis] !== 1);
  const length = (axis: number): number => (typeof source[axis] === "number" ? source[axis] : Number.MAX_VALUE);
  const groups: { before: number[]; after: number[]; place: number }[] = [];
  while (oldAxes.length > 0) {
    const [before, after] = [oldAxes.splice(0, 1), [] as number[]];
    let [have, want]: [Dim, Dim] = [source[before[0]!]!, 1];
    while (!dims.equal(have, want)) {
      if (newAxes.length > 0 && dims.divideExactly(have, want) !== undefined) {
        want = dims.mul(want, target[newAxes[0]!]!);
        after.push(newAxes.shift()!);
      } else if (oldAxes.length > 0) {
        have = dims.mul(have, source[oldAxes[0]!]!);
        before.push(oldAxes.shift()!);
      } else return undefined;
    }
    groups.push({ before, after, place: before.reduce((a, b) => (length(a) > length(b) ? a : b)) });
  }
  const sorted = groups.toSorted((a, b) => a.place - b.place);
  if (newAxes.length > 0 || sorted.every((group, i) => group === groups[i])) return undefined;
  const units = (sizes: readonly Dim[]): number[] => [...sizes.keys()].filter((axis) => sizes[axis] === 1);
  return {
    before: [...units(source), ...sorted.flatMap(({ before }) => before)],
    after: [...units(target), ...sorted.flatMap(({ after }) => after)],
  };
}
