import { describe, expect, test } from "vitest";
import {
  deserialize,
  dims,
  Graph,
  gradGraph,
  isFloat,
  jvpGraph,
  serialize,
  shape,
  type Value,
  vmapGraph,
} from "../src/index.ts";
import { composites, controls, primitives } from "../src/ops/op.ts";
import { Dice, eager, expectClose, type Known, numbers, run, total, upTo } from "./harness.ts";
import { CASES, type Case, SIZES } from "./transform-cases.ts";

const STEP = 1e-6;
const MEMBERS = 3;

const sizesOf = (list: Case["inputs"][number]["dims"]) => list.map((dim) => dims.evaluate(dim, SIZES));
const draw = ({ inputs }: Case, dice: Dice) => inputs.map((input) => input.draw(dice, sizesOf(input.dims)));
const varies = ({ shape }: Pick<Value, "shape">) => isFloat(shape.dtype);
const flat = (tensors: readonly Known[]) => tensors.flatMap(numbers);
const dot = (a: readonly Known[], b: readonly Known[]) => {
  const others = flat(b);
  return total(flat(a).map((x, i) => x * others[i]!));
};

function graphOf(item: Case, isSymbolic = false): Graph {
  const g = new Graph();
  const inputs = draw(item, new Dice(0)).map((x, n) =>
    g.input(`x${n}`, isSymbolic ? shape(item.inputs[n]!.dims, x.shape.dtype) : x.shape),
  );
  g.setOutputs([item.build(g, ...inputs)].flat() as Value[]);
  return g;
}

/** The graph from the same inputs, and a weight for each chosen output, to their weighted sum. */
function weighted(graph: Graph, chosen = graph.outputs.filter(varies), prefix = "w"): Graph {
  const g = graph.clone();
  const terms = chosen.map((y, n) => g.sum(g.mul(y, g.input(`${prefix}${n}`, y.shape))));
  g.setOutputs([terms.reduce((sum, term) => g.add(sum, term), g.constant(0, "f64"))]);
  return g;
}

/** The central difference of a graph's outputs, as its float inputs move along `direction`. */
function difference(graph: Graph, args: readonly Known[], direction: readonly Known[]): number[] {
  const at = (step: number) => {
    const moves = [...direction];
    const moved = args.map((x) =>
      varies(x) && moves.length > 0 ? eager.add(x, eager.mul(moves.shift()!, eager.like(x, step))) : x,
    );
    return flat(run(graph, moved));
  };
  const before = at(-STEP);
  return at(STEP).map((y, i) => (y - before[i]!) / (2 * STEP));
}

function expectNear(actual: readonly number[], expected: readonly number[], tolerance: number): void {
  const isNear = (x: number, i: number) => Math.abs(x - expected[i]!) <= tolerance * (1 + Math.abs(expected[i]!));
  expect(actual.map((x, i) => (isNear(x, i) ? expected[i] : `${x} is off`))).toEqual(expected);
}

function expectBatchedLikeALoop(graph: Graph, members: readonly Known[][], isBatched: readonly boolean[]): void {
  const names = graph.nodes.flatMap(({ op }) => (op.kind === "input" ? [op.name] : []));
  // The last axis, and a symbolic size, ask the most of the rules.
  const inAxes = Object.fromEntries(names.map((name, n) => [name, isBatched[n] ? -1 : null]));
  const [first] = members as [Known[]];
  const args = first.map((x, n) =>
    isBatched[n]
      ? eager.stack(
          members.map((member) => member[n]!),
          -1,
        )
      : x,
  );
  const loop = members.map((member) =>
    run(
      graph,
      member.map((x, n) => (isBatched[n] ? x : first[n]!)),
    ),
  );
  for (const [n, y] of run(vmapGraph(graph, { inAxes }), args).entries()) {
    const expected = eager.stack(loop.map((results) => results[n]!));
    expect(y.shape).toEqual(expected.shape);
    expectClose(y, numbers(expected));
  }
}

test("every op that has inputs has a case", () => {
  const covered = new Set<string>(Object.values(CASES).flatMap((item) => graphOf(item).nodes.map(({ op }) => op.kind)));
  const kinds = Object.entries({ ...primitives, ...composites, ...controls }).filter(([, { arity }]) => arity !== 0);
  expect(kinds.map(([kind]) => kind).filter((kind) => !covered.has(kind))).toEqual([]);
});

describe.each(Object.entries(CASES))("%s", (_, item) => {
  const dice = new Dice(1);
  const graph = graphOf(item);
  const args = draw(item, dice);
  const like = (values: readonly Pick<Value, "shape">[]) =>
    values.filter(varies).map((x) => dice.floats(x.shape.dims as number[]));
  const [direction, weights] = [like(args), like(graph.outputs)];
  const wrt = args.flatMap((x, n) => (varies(x) ? [`x${n}`] : []));
  const gradientOf = (source: Graph) => gradGraph(weighted(source), { wrt });
  const tangentsOf = (source: Graph, at: readonly Known[], along = direction, names = wrt) =>
    run(jvpGraph(source, { wrt: names, tangentName: (name) => `${name}'${source.name}` }), [...at, ...along]).slice(
      source.outputs.length,
    );

  test("vmap agrees with a loop, whichever inputs are batched", () => {
    const members = upTo(MEMBERS).map(() => draw(item, dice));
    const alone = args.length > 1 ? args.map((_, chosen) => args.map((_, n) => n === chosen)) : [];
    for (const isBatched of [args.map(() => true), ...alone]) expectBatchedLikeALoop(graph, members, isBatched);
  });
  if (wrt.length === 0) return;

  test("forward mode agrees with finite differences, to the second order", () => {
    expectNear(flat(tangentsOf(graph, args)), difference(graph, args, direction), 1e-6);
    const [first, at, other] = [jvpGraph(graph, { wrt }), [...args, ...direction], like(args)];
    expectNear(flat(tangentsOf(first, at, other)), difference(first, at, other), 1e-5);
  });
  if (item.forwardOnly) return;

  test("reverse mode is the adjoint of forward mode, for each input alone too", () => {
    const all = run(gradientOf(graph), [...args, ...weights]).slice(1);
    for (const [n, name] of wrt.entries()) {
      const tangents = tangentsOf(graph, args, [direction[n]!], [name]).filter(varies);
      const [, alone] = run(gradGraph(weighted(graph), { wrt: name }), [...args, ...weights]);
      expectNear([dot([alone!], [direction[n]!])], [dot(tangents, weights)], 1e-11);
      expectClose(all[n]!, numbers(alone!));
    }
  });

  test("the gradient's own derivative agrees with finite differences in both modes", () => {
    const [gradient, at] = [gradientOf(graph), [...args, ...weights]];
    const expected = difference(gradient, at, direction);
    expectNear(flat(tangentsOf(gradient, at)), expected, 1e-5);
    const twice = gradGraph(weighted(gradient, gradient.outputs.slice(1), "v"), { wrt });
    expectNear(flat(run(twice, [...at, ...direction]).slice(1)), expected.slice(1), 1e-5);
  });

  test("grad and vmap commute", () => {
    const members = upTo(MEMBERS).map(() => [...draw(item, dice), ...like(graph.outputs)]);
    expectBatchedLikeALoop(
      gradientOf(graph),
      members,
      members[0]!.map(() => true),
    );
    // With the first input alone batched, the others' gradients are sums over the batch.
    const mapped = vmapGraph(weighted(graph), { inAxes: { x0: 0 } });
    mapped.setOutputs([mapped.sum(mapped.outputs[0]!)]);
    const shared = members[0]!.slice(1);
    const loop = members.map(([x]) => run(gradientOf(graph), [x!, ...shared]).slice(1));
    const [, ...gradients] = run(gradGraph(mapped, { wrt }), [eager.stack(members.map(([x]) => x!)), ...shared]);
    for (const [n, gradient] of gradients.entries()) {
      const stacked = eager.stack(loop.map((results) => results[n]!));
      expectClose(gradient, numbers(wrt[n] === "x0" ? stacked : eager.sum(stacked, 0)), 1e-10);
    }
  });

  test("symbolic dims give the same gradient, which survives a file", () => {
    const g = gradientOf(graphOf(item, true));
    const at = [...args, ...weights];
    expectNear(flat(run(deserialize(serialize(g)), at)), flat(run(gradientOf(graph), at)), 1e-11);
  });
});
