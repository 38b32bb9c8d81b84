import { prune } from "../vector/dataflow.ts";
import type { Instruction, Program } from "../vector/program.ts";
import { branch, loop, type MachineFunction } from "./machine.ts";
import { selectLanes } from "./select-lanes.ts";
import { selectMemory } from "./select-memory.ts";
import { selectPair } from "./select-pairs.ts";
import { selectCondition, selectThread, selectWord } from "./select-words.ts";
import { Selector } from "./selector.ts";

/** Chooses the x86 instructions for a program. */
export function selectInstructions(program: Program, vectorBytes: number): MachineFunction {
  const pruned = prune(program);
  const s = new Selector(pruned, vectorBytes);
  const body = s.block(() => selectBlock(s, pruned.body));
  return { parameters: s.parameters, body, constants: s.pool.finish() };
}

function selectBlock(s: Selector, block: readonly Instruction[]): void {
  for (let i = 0; i < block.length; i++) {
    if (selectPair(s, block[i]!, block[i + 1])) i++;
    else select(s, block[i]!, block[i + 1]);
  }
}

function select(s: Selector, instruction: Instruction, next: Instruction | undefined): void {
  switch (instruction.kind) {
    case "word":
    case "loadWord":
    case "storeWord": {
      const inPlace = updatesInPlace(instruction, next);
      // A postponed load would keep the old value alive beside the new one.
      if (inPlace) s.settle();
      selectWord(s, instruction, inPlace);
      break;
    }
    case "constant":
    case "vector":
    case "shift":
    case "swap":
    case "splat":
    case "firstLane":
    case "signBits":
      selectLanes(s, instruction);
      break;
    case "atomicLoad":
    case "atomic":
    case "wait":
    case "wake":
    case "pause":
    case "call":
      selectThread(s, instruction);
      break;
    case "assign":
      s.assign(instruction.target, instruction.value);
      break;
    case "while":
      selectLoop(s, instruction);
      break;
    case "if": {
      s.settle();
      const test = selectCondition(s, instruction.condition);
      const usual = s.block(() => selectBlock(s, instruction.otherwise));
      const rare = s.block(() => selectBlock(s, instruction.body));
      s.append(branch(test, usual, rare));
      break;
    }
    default:
      selectMemory(s, instruction);
      break;
  }
}

/** Whether the pair is `t = x op y; x = t`. */
function updatesInPlace(first: Instruction | undefined, second: Instruction | undefined): boolean {
  if (first?.kind !== "word" || second?.kind !== "assign") return false;
  return second.value === first.result && second.target === first.left;
}

/** Tests once before the loop and then at the bottom, so that a turn takes one jump. */
function selectLoop(s: Selector, { condition, body }: Extract<Instruction, { kind: "while" }>): void {
  s.settle();
  const test = selectCondition(s, condition);
  const steps = s.block(() => {
    selectBlock(s, body);
    s.settle();
    // An addition to the counter has already compared it with zero.
    const update = body.at(-2);
    const hasFlags =
      update?.kind === "word" &&
      (update.operation === "add" || update.operation === "sub") &&
      updatesInPlace(update, body.at(-1)) &&
      update.left === condition.left &&
      condition.right === 0;
    if (!hasFlags) selectCondition(s, condition);
  });
  s.append(loop(test, steps));
}
