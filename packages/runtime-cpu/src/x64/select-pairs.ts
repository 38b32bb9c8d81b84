import type { Instruction, Register } from "../vector/program.ts";
import * as x86 from "./opcodes.ts";
import { comparison, isComparison, sizeOf } from "./select-lanes.ts";
import type { Selector } from "./selector.ts";

/**
 * Selects two neighbouring instructions as one, where the second is the only reader of the first and the machine
 * can skip the value between them. Returns whether it did.
 */
export function selectPair(s: Selector, first: Instruction, second: Instruction | undefined): boolean {
  if (first.kind !== "vector" && first.kind !== "load") return false;
  const passedOn = (operand: Register | undefined): boolean => operand === first.result && s.readCount(operand) === 1;

  if (second?.kind === "vector" && passedOn(second.operands[0])) {
    const { result, operation, operands } = second;
    if (operation === "select" && s.avx512 && first.kind === "vector" && isComparison(first.operation)) {
      const [a, b] = first.operands as [Register, Register];
      s.effect(...comparison(x86.COMPARE_INTO_K1, first.operation, a, s.operand(a), s.operand(b)));
      const choices = [s.operand(operands[2]!), s.operand(operands[1]!)];
      s.bind(result, s.vector(x86.VBLENDMP[sizeOf(result)], choices, { masking: "keep" }));
      return true;
    }
    if (operation === "fromHalf" && first.kind === "load" && first.element.bytes === 2 && !first.count) {
      s.bind(result, s.vector(x86.VCVTPH2PS, [s.address(first.address)]));
      return true;
    }
  }

  const storesHalves = second?.kind === "store" && second.element.bytes === 2 && !second.count;
  if (storesHalves && passedOn(second.value) && first.kind === "vector" && first.operation === "toHalf") {
    s.flushLoads();
    s.effect(x86.VCVTPS2PH_STORE, [s.address(second.address), s.operand(first.operands[0]!)]);
    return true;
  }
  return false;
}
