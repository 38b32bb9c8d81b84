import type { DType } from "@rlx/ir";
import { axesOf, mergeAxes, withAxes } from "./axes.ts";
import type { Access, Kernel, Store, Term } from "./kernel.ts";
import { accumulatorType, denseAccess, plainStore, reductionDepths, TermRewriter } from "./terms.ts";

type AddTemporary = (dtype: DType, dims: readonly number[]) => number;

/** Reduces chunks of an inner axis side by side. A last, shorter chunk is a kernel of its own. */
function chunked(kernel: Kernel, axis: number, chunk: number): Kernel[] {
  const axes = axesOf(kernel);
  const outer = axes.slice(0, kernel.outerRank);
  const inner = (extent: number) => axes.with(axis, { from: axis, extent }).slice(kernel.outerRank);
  const whole = Math.floor(kernel.extents[axis]! / chunk);
  const rest = kernel.extents[axis]! - whole * chunk;
  const parts = [withAxes(kernel, [{ from: axis, extent: whole, scale: chunk }, ...outer], inner(chunk))];
  if (rest > 0) {
    parts.push(withAxes(kernel, [{ from: axis, extent: 1 }, ...outer], inner(rest), { axis, steps: whole * chunk }));
  }
  return parts;
}

/**
 * A row kernel as several with shorter rows: for each pass, one that reduces chunks of `axis` and one that reduces
 * their results, and then maps for the stores. This gives few long rows to many threads, and keeps long sums accurate.
 */
export function splitRows(kernel: Kernel, axis: number, chunk: number, addTemporary: AddTemporary): Kernel[] {
  const { extents, outerRank, terms, fused } = kernel;
  const outer = extents.slice(0, outerRank);
  const outerAxes = [...outer.keys()];
  const chunks = Math.ceil(extents[axis]! / chunk);
  const totals = new Map<number, Access>();
  const rewriter = () =>
    new TermRewriter(kernel, (id, own) => {
      const { dtype } = terms[id]!;
      return totals.has(id) ? own.cast(own.load(accumulatorType(dtype), totals.get(id)!), dtype) : undefined;
    });

  const pass = (reductions: readonly number[]): Kernel[] => {
    const [first, second] = [rewriter(), rewriter()];
    const secondExtents = [...outer, chunks];
    const partials: Access[] = [];
    const [firstStores, secondStores]: [Store[], Store[]] = [[], []];
    for (const id of reductions) {
      const term = terms[id] as Term & { kind: "reduce" };
      const dtype = accumulatorType(term.dtype);
      const partial = addTemporary(dtype, [chunks, ...outer]);
      const total = addTemporary(dtype, outer);
      partials.push(denseAccess(partial, [chunks, ...outer], [0, ...outerAxes.map((own) => own + 1)]));
      const operand = first.cast(first.copy(term.operands[0]!), dtype);
      firstStores.push(
        plainStore(first.add({ ...term, dtype, operands: [operand] }), denseAccess(partial, extents, [])),
      );
      const loaded = second.load(dtype, denseAccess(partial, secondExtents, [outerRank, ...outerAxes]));
      const reduced = second.add({ ...term, dtype, operands: [loaded] });
      secondStores.push(plainStore(reduced, denseAccess(total, secondExtents, outerAxes), true));
      totals.set(id, denseAccess(total, extents, outerAxes));
    }
    // The partial results are laid out over the axes that `chunked` makes, so their stores are placed afterwards.
    const parts = chunked({ ...kernel, terms: first.terms, stores: firstStores }, axis, chunk).map((part, isRest) => ({
      ...part,
      stores: part.stores.map(({ value }, i) => {
        const { buffer, strides } = partials[i]!;
        const offset = isRest ? (chunks - 1) * strides[0]! : 0;
        return plainStore(
          value,
          { buffer, offset, strides: part.extents.map((_, a) => strides[a] ?? 0), lookups: [] },
          true,
        );
      }),
    }));
    return [
      ...parts,
      { family: "row", fused, extents: secondExtents, outerRank, terms: second.terms, stores: secondStores },
    ];
  };

  const finish = (oncePerRow: boolean): Kernel[] => {
    const own = rewriter();
    const stores = kernel.stores
      .filter((store) => store.oncePerRow === oncePerRow)
      .map((store) => ({ ...own.copyStore(store), oncePerRow: false }));
    const map: Kernel = { ...kernel, family: "map", terms: own.terms, stores };
    return stores.length > 0 ? [withAxes(map, axesOf(map).slice(0, oncePerRow ? outerRank : undefined), [])] : [];
  };

  const depths = reductionDepths(terms);
  const kernels: Kernel[] = [];
  for (let depth = 1; depth <= Math.max(...depths); depth++) {
    kernels.push(...pass([...terms.keys()].filter((id) => terms[id]!.kind === "reduce" && depths[id] === depth)));
  }
  return [...kernels, ...finish(true), ...finish(false)].map(mergeAxes);
}
