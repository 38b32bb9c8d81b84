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

/** The operand whose order an op should follow: of those that matter, the last to be computed. */
function leaderOf(op: LoweredOp, inputs: readonly Lowered[], shape: Shape): Lowered | undefined {
  if (op.kind !== "concat" && !isElementwise(op)) return inputs[0];
  const count = dims.product(shape.dims);
  const matters = (input: Lowered): boolean =>
    op.kind === "concat" ||
    (dims.equal(dims.product(input.shape.dims), count) &&
      input.shape.rank === shape.rank &&
      sourceOf(input).op.kind !== "expand");
  const lateness = (input: Lowered): number => sourceOf(input).id + (input.op.kind === "transpose" ? 0 : 0.5);
  let leader: Lowered | undefined;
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
      const order = regrouped(source.shape.dims, permutation, shape.dims);
      return (
        order &&
        turned(
          g.reshape(
            source,
            order.map((axis) => shape.dims[axis]!),
          ),
          inverse(order),
        )
      );
    }
    default:
      return undefined;
  }
}

const ranksOf = (values: readonly number[]): number[] =>
  values.map((value) => values.filter((other) => other < value).length);

/** The axes of a reshape's result in the order of the memory under it, unless it joins axes that lie apart there. */
function regrouped(
  source: readonly Dim[],
  permutation: readonly number[],
  target: readonly Dim[],
): number[] | undefined {
  const oldAxes = permutation.filter((axis) => source[axis] !== 1);
  const places = ranksOf(oldAxes);
  const newAxes = [...target.keys()].filter((axis) => target[axis] !== 1);
  const groups: { place: number; axes: number[] }[] = [];
  for (let [from, to] = [0, 0]; from < oldAxes.length; ) {
    const group = { place: places[from]!, axes: [] as number[] };
    let [have, want]: [Dim, Dim] = [source[oldAxes[from++]!]!, 1];
    while (!dims.equal(have, want)) {
      if (to < newAxes.length && dims.divideExactly(have, want) !== undefined) {
        group.axes.push(newAxes[to]!);
        want = dims.mul(want, target[newAxes[to++]!]!);
      } else if (places[from] === places[from - 1]! + 1) have = dims.mul(have, source[oldAxes[from++]!]!);
      else return undefined;
    }
    groups.push(group);
  }
  const units = [...target.keys()].filter((axis) => target[axis] === 1);
  const order = [...units, ...groups.sort((a, b) => a.place - b.place).flatMap(({ axes }) => axes)];
  return order.length === target.length ? order : undefined;
}
