/**
 * x86 instructions over virtual registers, still nested in loops and branches. Selection makes them, the liveness
 * pass annotates them, and the allocator turns them into bytes.
 */

import { type Location, type Masking, NONE, type Test } from "./encoder.ts";
import type { Opcode } from "./opcodes.ts";

export const WORDS = 0;
export const VECTORS = 1;
export type Bank = typeof WORDS | typeof VECTORS;

/** A read or a write, in the chain of all that one value has. */
export interface Access {
  readonly step: Step;
  readonly block: readonly Step[];
  /** The outermost loop around it that the value is older than. The next turn of that loop needs the value again. */
  readonly within: Loop | undefined;
  next: Access | undefined;
}

/** A value that lives in a register, in a spill slot, or in both. */
export class Virtual {
  readonly bank: Bank;
  /** The variable that this value is copied to, whose register it should therefore be computed in. */
  destination: Virtual | undefined = undefined;

  // Set by the liveness pass.
  lastAccess: Access | undefined = undefined;
  /** The position after which no path needs it. */
  end = 0;
  /** How many loops surround its first write. */
  depth = 0;
  /** Whether it is among the live values, while pressure is measured. */
  counted = false;

  // Set by the allocator.
  register: number = NONE;
  /** Its register at the head of the latest loop that kept it in one. */
  home: number = NONE;
  slot: Location | undefined = undefined;
  /** The first access that is not known to be past, and the position of the one before it. */
  nextAccess: Access | undefined = undefined;
  previousPosition = 0;

  constructor(bank: Bank) {
    this.bank = bank;
  }
}

/** A memory operand. Without a base, the offset is into the constant pool. */
export class Memory {
  readonly base: Virtual | undefined;
  readonly offset: number;
  readonly index: Virtual | undefined;
  readonly scale: Location["scale"];
  readonly broadcast: Location["broadcast"];

  constructor(
    base: Virtual | undefined,
    offset: number,
    index?: Virtual,
    scale: Location["scale"] = 1,
    broadcast: Location["broadcast"] = 0,
  ) {
    this.base = base;
    this.offset = offset;
    this.index = index;
    this.scale = scale;
    this.broadcast = broadcast;
  }
}

/** The vector of zeros, which starts every constant pool. A register gets it without a load. */
export const ZERO = new Memory(undefined, 0);

/** Memory in a place where the opcode takes only a register stands for a whole vector, which the allocator loads. */
export type Operand = Virtual | Memory;

interface StepBase {
  readonly result: Virtual | undefined;
  readonly inputs: readonly Operand[];
  position: number;
  /** The values whose present contents are not needed after this step. */
  dying: readonly Virtual[];
}

const NOTHING: readonly never[] = [];

/** One instruction. */
export interface Operation extends StepBase {
  readonly kind: "operation";
  readonly opcode: Opcode;
  /** The vector length. */
  readonly bytes: number;
  readonly immediate: number | undefined;
  readonly masking: Masking;
}

export type OperationOptions = Partial<Pick<Operation, "bytes" | "immediate" | "masking">>;

export function operation(
  opcode: Opcode,
  result: Virtual | undefined,
  inputs: readonly Operand[],
  vectorBytes: number,
  options?: OperationOptions,
): Operation {
  const bytes = options?.bytes ?? vectorBytes;
  const immediate = options?.immediate;
  const masking = options?.masking ?? "none";
  return { kind: "operation", result, inputs, position: 0, dying: NOTHING, opcode, bytes, immediate, masking };
}

/** Costs nothing when its one input is a register that dies here. */
export interface Copy extends StepBase {
  readonly kind: "copy";
}

export function copy(result: Virtual, input: Operand): Copy {
  return { kind: "copy", result, inputs: [input], position: 0, dying: NOTHING };
}

/** Bytes that expect their arguments in certain registers. */
export interface Routine {
  readonly code: readonly number[];
  readonly argumentRegisters: readonly number[];
  readonly resultRegister?: number;
  /** The registers that it overwrites, as a bit mask for each bank. They include its arguments and its result. */
  readonly clobbers: readonly [number, number];
}

export interface Invocation extends StepBase {
  readonly kind: "invocation";
  readonly routine: Routine;
  readonly args: readonly (Virtual | number)[];
}

export function invocation(routine: Routine, result: Virtual | undefined, args: Invocation["args"]): Invocation {
  const inputs = args.filter((arg) => typeof arg !== "number");
  return { kind: "invocation", result, inputs, position: 0, dying: NOTHING, routine, args };
}

/** Runs its body while the flags pass the test. The step before it sets them, and so does the last of its body. */
export interface Loop extends StepBase {
  readonly kind: "loop";
  readonly test: Test;
  readonly body: readonly Step[];

  // Set by the liveness pass.
  dying: Virtual[];
  end: number;
  innermost: boolean;
  /** The outer values that the loop uses, each with an estimate of its accesses in one turn. */
  readonly weights: Map<Virtual, number>;
  /** The outer variables that it writes. */
  readonly written: Set<Virtual>;
  /** By bank, the most registers that its own values need at once, beyond those live on entry. */
  readonly pressure: [number, number];
}

export const loop = (test: Test, body: readonly Step[]): Loop => ({
  kind: "loop",
  result: undefined,
  inputs: NOTHING,
  position: 0,
  dying: [],
  test,
  body,
  end: 0,
  innermost: true,
  weights: new Map(),
  written: new Set(),
  pressure: [0, 0],
});

/** Runs `rare` if the flags pass the test, and `usual` if not. Positions count through `usual` first. */
export interface Branch extends StepBase {
  readonly kind: "branch";
  readonly test: Test;
  readonly usual: readonly Step[];
  readonly rare: readonly Step[];

  // Set by the liveness pass: the last positions of the two arms.
  usualEnd: number;
  end: number;
}

export function branch(test: Test, usual: readonly Step[], rare: readonly Step[]): Branch {
  return {
    kind: "branch",
    result: undefined,
    inputs: NOTHING,
    position: 0,
    dying: NOTHING,
    test,
    usual,
    rare,
    usualEnd: 0,
    end: 0,
  };
}

export type Step = Operation | Copy | Invocation | Loop | Branch;

export interface MachineFunction {
  readonly parameters: readonly Virtual[];
  readonly body: readonly Step[];
  readonly constants: Uint8Array;
}

export const NEGATED: Readonly<Record<Test, Test>> = { eq: "ne", ne: "eq", lt: "ge", ge: "lt", le: "gt", gt: "le" };
