import {
  axesOf,
  denseAccess,
  type Kernel,
  mergeAxes,
  plainStore,
  type Term,
  TermRewriter,
  withAxes,
} from "@rlx/runtime";
import { operate } from "../wgsl/operations.ts";
import { type Dispatch, Shader } from "../wgsl/shader.ts";
import { axesOfTerms, countOver, displacement, divide, innerAxes, outerAxes, range, unravel, valueAt } from "./axes.ts";
import type { Context, Step } from "./context.ts";
import { INDEPENDENT_THREADS } from "./map.ts";
import { Point } from "./point.ts";

/** The buffers that a sorted scatter binds beside its own. */
export const SCATTER_BINDINGS = 2;

/** A thread for each row is enough where rows are this short, or this many. */
const [SHORT_ROW, MANY_ROWS] = [32, 2 ** 15];

const OPERATIONS = { add: "add", mul: "mul", max: "maximum", min: "minimum" } as const;

/** An element after one update. */
function updated(kernel: Kernel, point: Point, current: () => string): string {
  const { value, reduction } = kernel.stores[0]!;
  const [update] = point.value(value) as [string];
  return reduction === "none" ? update : operate(OPERATIONS[reduction], kernel.terms[value]!.dtype, current(), update);
}

function scatterByRow(kernel: Kernel, context: Context): Dispatch {
  const { access, indices } = kernel.stores[0]!;
  const shader = new Shader(context, INDEPENDENT_THREADS);
  const [rows, inner] = [countOver(kernel, outerAxes(kernel)), innerAxes(kernel)];
  const row = unravel(shader, kernel, outerAxes(kernel), shader.item(rows));
  const memory = shader.memory(access.buffer);
  shader.loop(0, shader.size(countOver(kernel, inner)), 1, (index) => {
    const point = new Point(shader, kernel, unravel(shader, kernel, inner, index, row));
    const [place] = point.places(access, indices) as [string];
    shader.line(
      `${memory.call(
        "store",
        place,
        updated(kernel, point, () => shader.let(memory.call("load", place))),
      )};`,
    );
  });
  return shader.finish(Math.ceil(rows / shader.threads));
}

/** For each point of `axes`, which are the outer ones that move the indices: where in its row each update lands, and their order by that. */
interface Sorted {
  readonly axes: readonly number[];
  readonly targets: number;
  readonly order: number;
}

/** A map that stores each update's place within its row. */
function targetsKernel(kernel: Kernel, { axes, targets }: Sorted): Kernel {
  const { access, indices } = kernel.stores[0]!;
  const terms = new TermRewriter(kernel);
  const literal = (value: number) => terms.add({ kind: "literal", dtype: "i32", operands: [], value });
  const apply = (kind: "add" | "mul" | "minimum" | "maximum", ...operands: number[]) =>
    terms.add({ kind: "apply", dtype: "i32", operands, op: { kind } });
  const strides = access.strides.map((stride, axis) => (axis < kernel.outerRank ? 0 : stride));
  let place = terms.add({ kind: "coordinate", dtype: "i32", operands: [], at: { offset: 0, strides } });
  for (const [i, { extent, stride }] of access.lookups.entries()) {
    const index = apply(
      "maximum",
      apply("minimum", terms.cast(terms.copy(indices[i]!), "i32"), literal(extent - 1)),
      literal(0),
    );
    place = apply("add", place, apply("mul", index, literal(stride)));
  }
  const kept = [...axes, ...innerAxes(kernel)];
  const stores = [plainStore(place, denseAccess(targets, kernel.extents, kept))];
  const map: Kernel = { ...kernel, family: "map", terms: terms.terms, stores };
  return mergeAxes(
    withAxes(
      map,
      kept.map((axis) => axesOf(kernel)[axis]!),
      [],
    ),
  );
}

function orderKernel(kernel: Kernel, { axes, targets, order }: Sorted): Kernel {
  const extents = [countOver(kernel, axes), countOver(kernel, innerAxes(kernel))];
  const dense = (buffer: number) => denseAccess(buffer, extents, range(2));
  const terms: Term[] = [
    { kind: "load", dtype: "i32", operands: [], access: dense(targets) },
    { kind: "argsort", dtype: "i32", operands: [0], count: extents[1]!, descending: false },
  ];
  return { ...kernel, family: "sort", extents, outerRank: 1, terms, stores: [plainStore(1, dense(order))] };
}

/** A thread for each update. The first of those with one target applies them all in order, or the last if it wins. */
function scatterSorted(kernel: Kernel, context: Context, { axes, targets, order }: Sorted): Dispatch {
  const { access, reduction } = kernel.stores[0]!;
  const shader = new Shader(context, INDEPENDENT_THREADS);
  const [outer, inner] = [outerAxes(kernel), innerAxes(kernel)];
  const updates = countOver(kernel, [...outer, ...inner]);
  const length = shader.size(countOver(kernel, inner));
  const [rank, index] = divide(shader, shader.item(updates), shader.size(countOver(kernel, outer)));
  const row = unravel(shader, kernel, outer, index);
  const base = shader.let(displacement(shader, denseAccess(order, kernel.extents, [...axes, ...inner]), row));
  const updateAt = (at: string) => shader.memory(order).call("load", `${base} + ${at}`);
  const targetAt = (at: string) => shader.memory(targets).call("load", `${base} + ${updateAt(at)}`);
  const landing = shader.let(targetAt(rank));
  const sharesTarget = (at: string) => `u32(${at}) < u32(${length}) && ${targetAt(at)} == ${landing}`;
  shader.if(sharesTarget(reduction === "none" ? `${rank} + 1` : `${rank} - 1`), () => shader.line("return;"));

  const memory = shader.memory(access.buffer);
  const place = shader.let(`${valueAt(shader, access, row)} + ${landing}`);
  const [element, next] = [shader.var(memory.call("load", place)), shader.var(rank)];
  shader.while(sharesTarget(next), () => {
    const point = new Point(shader, kernel, unravel(shader, kernel, inner, shader.let(updateAt(next)), row));
    shader.line(`${element} = ${updated(kernel, point, () => element)}; ${next}++;`);
  });
  shader.line(`${memory.call("store", place, element)};`);
  return shader.finish(Math.ceil(updates / shader.threads));
}

/** One thread applies all the updates of an element, in order. That needs no float atomics, and gives the same bits every time. */
export function scheduleScatter(kernel: Kernel, context: Context): Step[] {
  const [outer, inner] = [outerAxes(kernel), innerAxes(kernel)];
  if (countOver(kernel, inner) <= SHORT_ROW || countOver(kernel, outer) >= MANY_ROWS)
    return [scatterByRow(kernel, context)];
  const moving = axesOfTerms(kernel);
  const axes = outer.filter((axis) => kernel.stores[0]!.indices.some((index) => moving[index]!.has(axis)));
  const dims = [countOver(kernel, [...axes, ...inner])];
  const sorted = { axes, targets: context.temporary("i32", dims), order: context.temporary("i32", dims) };
  return [
    ...context.schedule(targetsKernel(kernel, sorted)),
    ...context.schedule(orderKernel(kernel, sorted)),
    scatterSorted(kernel, context, sorted),
  ];
}
