import { elementCount } from "@rlx/ir";
import type { Access, Kernel } from "./kernel.ts";
import { Plan } from "./plan.ts";

const samePlace = (a: Access, b: Access): boolean =>
  a.offset === b.offset && a.lookups.length === 0 && a.strides.every((stride, axis) => stride === b.strides[axis]);

const loadsOf = ({ terms }: Pick<Kernel, "terms">, buffer: number): Access[] =>
  terms.flatMap((term) => (term.kind === "load" && term.access.buffer === buffer ? [term.access] : []));

/** Whether a kernel only reads each element of `argument` at the point where it writes that element of `result`. */
function updatesInPlace(kernel: Kernel, argument: number, result: number): boolean {
  const { access } = kernel.stores.find((store) => store.access.buffer === result)!;
  const factors = kernel.terms.find(({ kind }) => kind === "product")?.operands.map((id) => kernel.terms[id]!) ?? [];
  const isFactor = loadsOf({ terms: factors }, argument).length > 0;
  const isPointwise = kernel.family === "map" || (kernel.family === "contraction" && !isFactor);
  return isPointwise && loadsOf(kernel, argument).every((load) => samePlace(load, access));
}

/**
 * Pairs results with donated arguments of their size that are not read after the result is first written. An argument
 * that the same kernel reads comes first, since the result then meets memory that is in the cache.
 */
export function withReuses(plan: Plan<number>, donated: readonly number[]): Plan<number> {
  if (donated.length === 0) return plan;
  const { buffers, kernels } = plan;
  const [lastRead, firstWrite] = [new Map<number, number>(), new Map<number, number>()];
  for (const [step, { terms, stores }] of kernels.entries()) {
    for (const term of terms) if (term.kind === "load") lastRead.set(term.access.buffer, step);
    for (const { access } of stores) if (!firstWrite.has(access.buffer)) firstWrite.set(access.buffer, step);
  }
  const typeOf = (id: number) => `${buffers[id]!.dtype} ${elementCount(buffers[id]!.dims)}`;
  const unclaimed = new Map<string, Set<number>>();
  for (const place of donated) {
    const argument = plan.arguments[place]!;
    unclaimed.set(typeOf(argument), (unclaimed.get(typeOf(argument)) ?? new Set()).add(argument));
  }

  const reuses = new Map<number, number>();
  const claim = (suits: (argument: number, result: number, step: number) => boolean): void => {
    for (const result of plan.results.filter((id) => firstWrite.has(id) && !reuses.has(id))) {
      const candidates = unclaimed.get(typeOf(result)) ?? new Set();
      for (const argument of candidates) {
        if (!suits(argument, result, firstWrite.get(result)!)) continue;
        reuses.set(result, argument);
        candidates.delete(argument);
        break;
      }
    }
  };
  claim(
    (argument, result, step) => lastRead.get(argument) === step && updatesInPlace(kernels[step]!, argument, result),
  );
  claim((argument, _, step) => (lastRead.get(argument) ?? -1) < step);
  return new Plan({ ...plan, reuses });
}
