import type { Instruction, Program, Register, Word } from "./program.ts";

/** Visits each register that the instruction itself reads, once for each mention. Nested blocks are left out. */
export function forEachRead(instruction: Instruction, visit: (register: Register) => void): void {
  const read = (operand: Word | undefined): void => {
    if (typeof operand === "object") visit(operand);
  };
  if ("address" in instruction) {
    visit(instruction.address.base);
    read(instruction.address.index);
  }
  switch (instruction.kind) {
    case "vector":
      instruction.operands.forEach(read);
      break;
    case "word":
      read(instruction.left);
      read(instruction.right);
      break;
    case "while":
    case "if":
      read(instruction.condition.left);
      read(instruction.condition.right);
      break;
    case "shift":
    case "swap":
    case "splat":
    case "firstLane":
    case "signBits":
      read(instruction.operand);
      break;
    case "assign":
    case "atomic":
    case "storeWord":
    case "storeFirst":
      read(instruction.value);
      break;
    case "load":
      read(instruction.count);
      break;
    case "store":
      read(instruction.value);
      read(instruction.count);
      break;
    case "loadStrided":
    case "loadColumns":
      read(instruction.stride);
      break;
    case "storeStrided":
      read(instruction.value);
      read(instruction.stride);
      break;
    case "gather":
      read(instruction.indices);
      break;
    case "wait":
      read(instruction.expected);
      break;
    case "call":
      read(instruction.handle);
      instruction.args.forEach(read);
      break;
    default:
      instruction.kind satisfies "constant" | "loadWord" | "loadSplat" | "prefetch" | "atomicLoad" | "wake" | "pause";
  }
}

export function writtenBy(instruction: Instruction): readonly Register[] {
  if ("result" in instruction) return [instruction.result];
  if (instruction.kind === "assign") return [instruction.target];
  return instruction.kind === "loadColumns" ? instruction.results : [];
}

/** A program without its dead instructions, and how often what remains mentions each register, by id. */
export interface PrunedProgram extends Program {
  readonly reads: Uint32Array;
  /** Above 1 for a variable that really varies. A parameter counts as written once on entry. */
  readonly writes: Uint32Array;
}

/** Drops the instructions, loads included, that only compute values on which no effect and no branch depends. */
export function prune({ registers, body }: Program): PrunedProgram {
  const reads = new Uint32Array(registers.length);
  const writes = new Uint32Array(registers.length).fill(1, 0, 4);
  const writers = registers.map((): Instruction[] => []);
  const needed: Instruction[] = [];

  const survey = (instruction: Instruction): void => {
    const results = writtenBy(instruction);
    for (const { id } of results) writes[id]!++;
    if (!isPure(instruction, results)) needed.push(instruction);
    else for (const { id } of results) writers[id]!.push(instruction);
    if ("body" in instruction) instruction.body.forEach(survey);
    if (instruction.kind === "if") instruction.otherwise.forEach(survey);
  };
  body.forEach(survey);

  const countRead = ({ id }: Register): void => {
    if (reads[id]!++ === 0) for (const writer of writers[id]!) needed.push(writer);
  };
  while (needed.length > 0) forEachRead(needed.pop()!, countRead);

  const isNeeded = (instruction: Instruction): boolean => {
    const results = writtenBy(instruction);
    return results.some(({ id }) => reads[id]! > 0) || !isPure(instruction, results);
  };
  const sweep = (block: readonly Instruction[]): Instruction[] =>
    block.filter(isNeeded).map((instruction) => {
      if (instruction.kind === "while") return { ...instruction, body: sweep(instruction.body) };
      if (instruction.kind !== "if") return instruction;
      return { ...instruction, body: sweep(instruction.body), otherwise: sweep(instruction.otherwise) };
    });
  return { registers, body: sweep(body), reads, writes };
}

const isPure = ({ kind }: Instruction, results: readonly Register[]): boolean =>
  results.length > 0 && kind !== "atomic" && kind !== "atomicLoad";
