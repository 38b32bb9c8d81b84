import { indexFault, isInteger, type RlxError, type Scalar, zeroDivisorFault } from "@rlx/ir";
import type { DeviceTensor } from "../device.ts";
import type { Term } from "./kernel.ts";
import type { Plan } from "./plan.ts";

/** Whether a term can meet data that it must refuse. */
export function canFault(term: Term): boolean {
  if (term.kind === "bounded") return true;
  return term.kind === "apply" && isInteger(term.dtype) && (term.op.kind === "div" || term.op.kind === "rem");
}

/** The error for a term that met `value`: an index out of range, or a divisor of zero. */
export function termFault(term: Term, value: Scalar): RlxError {
  return term.kind === "bounded" ? indexFault(term.what, value, term.low, term.high) : zeroDivisorFault();
}

/**
 * The fault that each result inherits, from an argument or from a term that raised one. `raised` is asked for
 * a kernel's faults by the kernel's place in the plan, and answers by the term's place in the kernel.
 */
export function resultFaults(
  plan: Plan<number>,
  args: readonly DeviceTensor[],
  raised: (kernel: number) => ReadonlyMap<number, RlxError> | undefined,
): (RlxError | undefined)[] {
  const byBuffer = new Map(plan.arguments.map((buffer, i) => [buffer, args[i]!.fault]));
  for (const [step, { terms, stores }] of plan.kernels.entries()) {
    const own = raised(step);
    const byTerm: (RlxError | undefined)[] = [];
    const firstOf = (ids: readonly number[]) => ids.map((id) => byTerm[id]).find(Boolean);
    for (const [id, term] of terms.entries()) {
      const loaded = term.kind === "load" ? byBuffer.get(term.access.buffer) : undefined;
      byTerm.push(loaded ?? firstOf(term.operands) ?? own?.get(id));
    }
    for (const { access, value, indices } of stores) {
      byBuffer.set(access.buffer, byBuffer.get(access.buffer) ?? firstOf([value, ...indices]));
    }
  }
  return plan.results.map((buffer) => byBuffer.get(buffer));
}
