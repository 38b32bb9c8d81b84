import type { Dim } from "@rlx/ir";
import { buffersOf, type Kernel, withBuffers } from "./kernel.ts";

/** JSON would lose a literal's NaN, sign of zero or 64 bits. */
function keyOf({ family, extents, outerRank, terms, stores }: Kernel<Dim>): string {
  const exact = terms.map((term) =>
    term.kind === "literal" ? [term.dtype, Object.is(term.value, -0) ? "-0" : String(term.value)] : term,
  );
  return JSON.stringify([family, extents, outerRank, exact, stores]);
}

/** For each kernel, the first that differs from it only in its buffers, as the layers of a model do. */
export function findPatterns(kernels: readonly Kernel<Dim>[]): number[] {
  const firsts = new Map<string, number>();
  return kernels.map((kernel, place) => {
    const ids = buffersOf(kernel);
    const key = keyOf(withBuffers(kernel, (id) => ids.indexOf(id)));
    if (!firsts.has(key)) firsts.set(key, place);
    return firsts.get(key)!;
  });
}
