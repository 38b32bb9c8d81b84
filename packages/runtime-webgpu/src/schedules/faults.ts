import { isSigned, type RlxError } from "@rlx/ir";
import { canFault, type Kernel, type Term, termFault } from "@rlx/runtime";
import { FAULT_WORDS } from "../wgsl/shader.ts";

/** A term that can fault carries its slot, which thereby follows it into every kernel that it is copied to. */
type Slotted = Term & { readonly faultSlot: number };

export const faultSlotOf = (term: Term): number => (term as Slotted).faultSlot;

/** The slots in which a run notes its faults: one for each term of the plan that can raise one. */
export class FaultTable {
  /** The plan's kernels, with a slot on each such term. */
  readonly kernels: readonly Kernel[];
  private readonly sites: { kernel: number; term: number }[] = [];

  constructor(kernels: readonly Kernel[]) {
    this.kernels = kernels.map((own, kernel) => ({
      ...own,
      terms: own.terms.map((old, term) =>
        canFault(old) ? { ...old, faultSlot: this.sites.push({ kernel, term }) - 1 } : old,
      ),
    }));
  }

  get bytes(): number {
    return 4 * FAULT_WORDS * this.sites.length;
  }

  /** The faults that a run noted, by kernel and term. */
  decode(noted: ArrayBuffer): Map<number, Map<number, RlxError>> {
    const view = new DataView(noted);
    const raised = new Map<number, Map<number, RlxError>>();
    for (const [slot, { kernel, term }] of this.sites.entries()) {
      const at = 4 * FAULT_WORDS * slot;
      if (view.getUint32(at, true) === 0) continue;
      const { terms } = this.kernels[kernel]!;
      const signed = isSigned(terms[terms[term]!.operands[0]!]!.dtype);
      const value = signed ? view.getBigInt64(at + 4, true) : view.getBigUint64(at + 4, true);
      raised.set(kernel, (raised.get(kernel) ?? new Map()).set(term, termFault(terms[term]!, value)));
    }
    return raised;
  }
}
