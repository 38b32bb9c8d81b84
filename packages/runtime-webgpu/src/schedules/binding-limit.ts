import {
  accessesOf,
  axesOf,
  bufferBytes,
  canFault,
  denseAccess,
  type Kernel,
  mergeAxes,
  plainStore,
  type Store,
  type Term,
  TermRewriter,
  withAxes,
} from "@rlx/runtime";
import { windowCount } from "../target.ts";
import { FAULTS } from "../wgsl/shader.ts";
import { axesOfTerms, range } from "./axes.ts";
import type { Context } from "./context.ts";
import { SCATTER_BINDINGS } from "./scatter.ts";

type Buffers = ReadonlySet<number>;

const operandsOf = ({ value, indices }: Store): number[] => [value, ...indices];

function bindingsFor(buffers: Iterable<number>, context: Context): number {
  const windows = (id: number) => (id === FAULTS ? 1 : windowCount(bufferBytes(context.buffers[id]!), context.target));
  return [...new Set(buffers)].reduce((sum, id) => sum + windows(id), 0);
}

/** For each term, the buffers that computing it binds. */
function buffersOfTerms(terms: readonly Term[]): Buffers[] {
  const sets: Buffers[] = [];
  for (const term of terms) {
    const own = term.kind === "load" ? [term.access.buffer] : canFault(term) ? [FAULTS] : [];
    sets.push(new Set([...own, ...term.operands.flatMap((operand) => [...sets[operand]!])]));
  }
  return sets;
}

/** The kernel for just these stores. If no reduction is left, it is a map over the axes that they use. */
function withStores(kernel: Kernel, stores: readonly Store[]): Kernel[] {
  const rewriter = new TermRewriter(kernel);
  const copies = stores.map((store) => ({
    ...rewriter.copyStore(store),
    indices: store.indices.map((id) => rewriter.copy(id)),
  }));
  const part = { ...kernel, terms: rewriter.terms, stores: copies };
  if (part.terms.some(({ kind }) => kind === "reduce" || kind === "product")) return [part];
  if (copies.some(({ indices }) => indices.length > 0)) return [part];
  if (stores.some(({ oncePerRow }) => oncePerRow !== stores[0]!.oncePerRow)) {
    return [true, false].flatMap((once) =>
      withStores(
        kernel,
        stores.filter(({ oncePerRow }) => oncePerRow === once),
      ),
    );
  }
  const axes = axesOf(part).filter(({ from }) => stores.some(({ access }) => access.strides[from] !== 0));
  const map: Kernel = { ...part, family: "map", stores: copies.map((store) => ({ ...store, oncePerRow: false })) };
  return [mergeAxes(withAxes(map, axes, []))];
}

/** Computes a term in a kernel of its own, and returns that with the load that stands for the term. */
function spill(kernel: Kernel, id: number, context: Context): { writers: Kernel[]; load: Term } {
  const { dtype } = kernel.terms[id]!;
  const moving = axesOfTerms(kernel)[id]!;
  const axes = range(kernel.extents.length).filter((axis) => moving.has(axis));
  const buffer = context.temporary(
    dtype,
    axes.map((axis) => kernel.extents[axis]!),
  );
  const access = denseAccess(buffer, kernel.extents, axes);
  const store = plainStore(
    id,
    access,
    axes.every((axis) => axis < kernel.outerRank),
  );
  return { writers: withStores(kernel, [store]), load: { kind: "load", dtype, operands: [], access } };
}

/**
 * The kernel as several that each bind no more buffers than the device allows. A term that reads too many has its
 * greediest operand computed beforehand, and the stores are then dealt out among as few kernels as will hold them.
 */
export function withinBindingLimit(original: Kernel, context: Context): Kernel[] {
  const limit = context.target.bindings - (original.family === "scatter" ? SCATTER_BINDINGS : 0);
  const count = (buffers: Iterable<number>) => bindingsFor(buffers, context);
  const used = [
    ...accessesOf(original).map(({ buffer }) => buffer),
    ...(original.terms.some(canFault) ? [FAULTS] : []),
  ];
  if (count(used) <= limit || original.family === "attention") return [original];

  const terms = [...original.terms];
  const kernel = { ...original, terms };
  const kernels: Kernel[] = [];
  let reads = buffersOfTerms(terms);
  // Room stays for a store, which has two windows if the kernel is large enough for any buffer to have them.
  const readLimit = limit - Math.max(...used.map((buffer) => count([buffer])));
  const relieve = (operands: readonly number[], read: () => Iterable<number>): void => {
    while (count(read()) > readLimit) {
      const [greediest] = operands.filter((id) => reads[id]!.size > 1).sort((a, b) => reads[b]!.size - reads[a]!.size);
      if (greediest === undefined) return;
      const { writers, load } = spill(kernel, greediest, context);
      kernels.push(...writers);
      terms[greediest] = load;
      reads = buffersOfTerms(terms);
    }
  };
  const readBy = (store: Store) => operandsOf(store).flatMap((id) => [...reads[id]!]);
  for (const [id, { operands }] of original.terms.entries()) relieve(operands, () => reads[id]!);
  for (const store of kernel.stores) relieve(operandsOf(store), () => readBy(store));

  const groups: Store[][] = [];
  for (const store of kernel.stores) {
    const group = groups.find(
      (others) => count([store, ...others].flatMap((own) => [own.access.buffer, ...readBy(own)])) <= limit,
    );
    if (group) group.push(store);
    else groups.push([store]);
  }
  return [...kernels, ...groups.flatMap((group) => withStores(kernel, group))];
}
