import type { ThreadInstruction } from "../vector/program.ts";
import type { FunctionWriter } from "./function-writer.ts";
import { PAGE_COUNT_ADDRESS } from "./memory-map.ts";
import { FUNCTION } from "./module.ts";
import { ATOMIC, ATOMIC_ALIGNMENT_BITS, OP, WORD_ARITHMETIC, WORD_LOAD, WORD_TEST } from "./opcodes.ts";

const EVERY_WAITER = -1;
const NANOSECONDS_PER_MILLISECOND = 1e6;

export function emitThread(w: FunctionWriter, instruction: ThreadInstruction): void {
  switch (instruction.kind) {
    case "atomicLoad":
      atomic(w, ATOMIC.load, w.address(instruction.address)).set(instruction.result);
      noticeGrowth(w);
      break;
    case "atomic": {
      const offset = w.address(instruction.address);
      atomic(w.get(instruction.value), ATOMIC[instruction.operation], offset).set(instruction.result);
      noticeGrowth(w);
      break;
    }
    case "wait": {
      const offset = w.address(instruction.address);
      w.get(offset).bytes(WORD_ARITHMETIC.add).get(instruction.expected);
      w.int64(Math.ceil(instruction.milliseconds * NANOSECONDS_PER_MILLISECOND)).bytes(OP.call, FUNCTION.sleep);
      break;
    }
    case "wake": {
      const offset = w.address(instruction.address);
      atomic(w.get(EVERY_WAITER), ATOMIC.notify, offset).bytes(OP.drop);
      break;
    }
    case "pause":
      // Wasm has no such instruction.
      break;
    case "call":
      w.get(instruction.handle);
      for (const argument of instruction.args) w.get(argument);
      w.bytes(OP.call, FUNCTION.call);
      break;
  }
}

function atomic(w: FunctionWriter, opcode: number, offset: number): FunctionWriter {
  return w.bytes(OP.atomicPrefix, opcode).immediate(offset, ATOMIC_ALIGNMENT_BITS);
}

/**
 * V8 tells a thread only after a while that another has grown the memory, and until then its bounds checks refuse the
 * new pages. An atomic is how a thread hears of new addresses, and growing by nothing brings it up to date.
 */
function noticeGrowth(w: FunctionWriter): void {
  w.get(PAGE_COUNT_ADDRESS).bytes(WORD_LOAD[4]).immediate(0).bytes(OP.memorySize, 0, WORD_TEST.gt);
  w.if(() => w.get(0).bytes(OP.memoryGrow, 0, OP.drop));
}
