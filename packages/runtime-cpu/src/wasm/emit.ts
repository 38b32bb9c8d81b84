import type { Instruction, Program, WordInstruction } from "../vector/program.ts";
import { emitMemory, pushWord } from "./emit-memory.ts";
import { emitThread } from "./emit-threads.ts";
import { emitVector } from "./emit-vector.ts";
import { FunctionWriter } from "./function-writer.ts";
import { encodeModule } from "./module.ts";
import { OP, WORD_ARITHMETIC, WORD_STORE } from "./opcodes.ts";

export interface Features {
  readonly relaxedSimd: boolean;
  readonly sharedMemory: boolean;
}

/** Translates a program into a Wasm module. */
export function emitModule(program: Program, features: Features): Uint8Array<ArrayBuffer> {
  const w = new FunctionWriter(program.registers, features.relaxedSimd);
  emitBlock(w, program.body);
  return encodeModule(w.finish(), features.sharedMemory);
}

function emitBlock(w: FunctionWriter, block: readonly Instruction[]): void {
  for (const instruction of block) {
    switch (instruction.kind) {
      case "assign":
        w.get(instruction.value).set(instruction.target);
        break;
      case "while":
        w.while(instruction.condition, () => emitBlock(w, instruction.body));
        break;
      case "if": {
        const { condition, body, otherwise } = instruction;
        w.test(condition).if(
          () => emitBlock(w, body),
          otherwise.length > 0 ? () => emitBlock(w, otherwise) : undefined,
        );
        break;
      }
      case "word":
      case "loadWord":
      case "storeWord":
        emitWord(w, instruction);
        break;
      case "constant":
      case "vector":
      case "shift":
      case "swap":
      case "splat":
      case "firstLane":
      case "signBits":
        emitVector(w, instruction);
        break;
      case "atomicLoad":
      case "atomic":
      case "wait":
      case "wake":
      case "pause":
      case "call":
        emitThread(w, instruction);
        break;
      default:
        emitMemory(w, instruction);
    }
  }
}

function emitWord(w: FunctionWriter, instruction: WordInstruction): void {
  switch (instruction.kind) {
    case "word": {
      const { result, operation, left, right } = instruction;
      w.get(left).get(right);
      if (operation === "min") w.test({ test: "lt", left, right }).bytes(OP.select);
      else if (operation === "max") w.test({ test: "gt", left, right }).bytes(OP.select);
      else w.bytes(WORD_ARITHMETIC[operation]);
      w.set(result);
      break;
    }
    case "loadWord":
      pushWord(w, instruction.address, { bytes: instruction.bytes, signed: false }).set(instruction.result);
      break;
    case "storeWord": {
      const offset = w.address(instruction.address);
      w.get(instruction.value).bytes(WORD_STORE[instruction.bytes]!).immediate(offset);
      break;
    }
  }
}
