import type { Register, VectorInstruction, VectorOperation } from "../vector/program.ts";
import type { FunctionWriter } from "./function-writer.ts";
import { LANEWISE, RELAXED, SHIFT, SIMD } from "./opcodes.ts";

export const laneWidth = ({ type }: Register): 4 | 8 => (type === "f64" || type === "i64" ? 8 : 4);

export function emitVector(w: FunctionWriter, instruction: VectorInstruction): void {
  const { result } = instruction;
  switch (instruction.kind) {
    case "constant":
      w.get(w.constant(constantBytes(instruction.bits, laneWidth(result))));
      break;
    case "vector":
      pushOperation(w, instruction.operation, result, instruction.operands);
      break;
    case "shift":
      w.get(instruction.operand).get(instruction.bits).simd(SHIFT[laneWidth(result)][instruction.direction]);
      break;
    case "swap": {
      const distance = instruction.bytes / 4;
      w.get(instruction.operand).get(instruction.operand);
      w.shuffle(distance, 1 ^ distance, 2 ^ distance, 3 ^ distance);
      break;
    }
    case "splat":
      w.get(instruction.operand).simd(SIMD.i32Splat);
      break;
    case "firstLane":
      w.get(instruction.operand).simd(SIMD.i32ExtractLane).bytes(0);
      break;
    case "signBits":
      w.get(instruction.operand).simd(SIMD.i32Bitmask);
      break;
  }
  w.set(result);
}

function constantBytes(bits: readonly bigint[], width: 4 | 8): number[] {
  const bytes: number[] = [];
  for (let lane = 0; lane < 16 / width; lane++) {
    const value = bits[lane % bits.length]!;
    for (let low = 0; low < width; low += 4) {
      const word = Number(BigInt.asUintN(32, value >> BigInt(low * 8)));
      bytes.push(word & 0xff, (word >> 8) & 0xff, (word >> 16) & 0xff, word >>> 24);
    }
  }
  return bytes;
}

function pushOperation(
  w: FunctionWriter,
  operation: VectorOperation,
  result: Register,
  operands: readonly Register[],
): FunctionWriter {
  const [a, b, c] = operands as [Register, Register, Register];
  // The relaxed forms differ between machines only where the IR leaves the result open.
  const { f32Truncate, f64Truncate } = w.relaxed ? RELAXED : SIMD;
  const widenLow = a.type === "f32" ? SIMD.promoteLow : SIMD.f64FromLowI32;
  switch (operation) {
    case "reinterpret":
      return w.get(a);
    case "select":
      return w
        .get(b)
        .get(c)
        .get(a)
        .simd(w.relaxed ? RELAXED.i32LaneSelect : SIMD.bitSelect);
    case "min":
    case "max":
      // Beside a NaN, pmin and pmax keep their first operand.
      return w.get(b).get(a).simd(lanewiseOpcode(operation, a));
    case "convert":
      return w.get(a).simd(a.type === "i32" ? SIMD.f32FromI32 : f32Truncate);
    case "widenLow":
      return w.get(a).simd(result.type === "i64" ? SIMD.i64ExtendLow : widenLow);
    case "widenHigh":
      if (result.type === "i64") return w.get(a).simd(SIMD.i64ExtendHigh);
      return w.get(a).get(a).shuffle(2, 3, 2, 3).simd(widenLow);
    case "narrow": {
      if (a.type === "i64") return w.get(a).get(b).shuffle(0, 2, 4, 6);
      const toLowHalf = result.type === "f32" ? SIMD.demote : f64Truncate;
      return w.get(a).simd(toLowHalf).get(b).simd(toLowHalf).shuffle(0, 1, 4, 5);
    }
    default:
      for (const operand of operands) w.get(operand);
      return w.simd(lanewiseOpcode(operation, a));
  }
}

function lanewiseOpcode(operation: VectorOperation, { type }: Register): number {
  const opcode = LANEWISE[operation]?.[type];
  if (opcode === undefined) throw new Error(`the wasm target has no ${operation} for ${type}`);
  return opcode;
}
