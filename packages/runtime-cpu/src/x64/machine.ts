/**
 * x86 instructions over virtual registers, still nested in loops and branches. Selection makes them, the liveness
 * pass annotates them, and the allocator turns them into bytes.
 */

import { type Location, type Masking, NONE, type Test } from "./encoder.ts";
import type { Opcode } from "./opcodes.ts";

export const WORDS = 0;
export const VECTORS = 1;
export type Bank = typeof WORDS | typeof VECTORS;

/** A value that lives in a register, in a spill slot, or in both. */
export class Virtual {
  readonly bank: Bank;
  /** The variable that this value is copied to, whose register it should therefore be computed in. */
  destination: Virtual | undefined = undefined;

  // Set by the liveness pass.
  /** The positions of the steps that read or write it, in order. */
  readonly accesses: number[] = [];
  /** The position after which no path needs it. */
  end = 0;
  /** How many loops surround its first write. */
  depth = 0;
  /** The step after which it dies unless it is read again: its latest access, or a loop around that. */
  lastStep: Step | undefined = undefined;
  lastBlock: readonly Step[] | undefined = undefined;

  // Set by the allocator.
  register: number = NONE;
  /** Its register at the head of the latest loop that kept it in one. */
  home: number = NONE;
  slot: Location | undefined = undefined;
  /** How many of `accesses` are known to be past. */
  passed = 0;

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

abstract class StepBase {
  readonly result: Virtual | undefined;
  readonly inputs: readonly Operand[];
  position = 0;
  /** The values whose present contents are not needed after this step. */
  readonly dying: Virtual[] = [];

  constructor(result: Virtual | undefined, inputs: readonly Operand[]) {
    this.result = result;
    this.inputs = inputs;
  }
}

export interface OperationOptions {
  /** The vector length. */
  readonly bytes?: number;
  readonly immediate?: number;
  readonly masking?: Masking;
}

/** One instruction. */
export class Operation extends StepBase {
  readonly kind = "operation";
  readonly opcode: Opcode;
  readonly bytes: number;
  readonly immediate: number | undefined;
  readonly masking: Masking;

  constructor(
    opcode: Opcode,
    result: Virtual | undefined,
    inputs: readonly Operand[],
    vectorBytes: number,
    options?: OperationOptions,
  ) {
    super(result, inputs);
    this.opcode = opcode;
    this.bytes = options?.bytes ?? vectorBytes;
    this.immediate = options?.immediate;
    this.masking = options?.masking ?? "none";
  }
}

/** Costs nothing when its one input is a register that dies here. */
export class Copy extends StepBase {
  readonly kind = "copy";
}

/** Bytes that expect their arguments in certain registers. */
export interface Routine {
  readonly code: readonly number[];
  readonly argumentRegisters: readonly number[];
  readonly resultRegister?: number;
  /** The words that it overwrites, by bank and as bit masks. They include its arguments and its result. */
  readonly clobbers: readonly [number, number];
}

export class Invocation extends StepBase {
  readonly kind = "invocation";
  readonly routine: Routine;
  readonly args: readonly (Virtual | number)[];

  constructor(routine: Routine, result: Virtual | undefined, args: readonly (Virtual | number)[]) {
    super(
      result,
      args.filter((arg) => typeof arg !== "number"),
    );
    this.routine = routine;
    this.args = args;
  }
}

/** Runs its body while the flags pass the test. The step before it sets them, and so does the last of its body. */
export class Loop extends StepBase {
  readonly kind = "loop";
  readonly test: Test;
  readonly body: readonly Step[];

  // Set by the liveness pass.
  end = 0;
  innermost = true;
  /** The outer values that the loop uses, each with an estimate of its accesses in one turn. */
  readonly weights = new Map<Virtual, number>();
  /** The outer variables that it writes. */
  readonly written = new Set<Virtual>();
  /** By bank, the most registers that its own values need at once, beyond those live on entry. */
  readonly pressure: [number, number] = [0, 0];

  constructor(test: Test, body: readonly Step[]) {
    super(undefined, []);
    this.test = test;
    this.body = body;
  }
}

/** Runs `rare` if the flags pass the test, and `usual` if not. Positions count through `usual` first. */
export class Branch extends StepBase {
  readonly kind = "branch";
  readonly test: Test;
  readonly usual: readonly Step[];
  readonly rare: readonly Step[];

  // Set by the liveness pass: the last positions of the two arms.
  usualEnd = 0;
  end = 0;

  constructor(test: Test, usual: readonly Step[], rare: readonly Step[]) {
    super(undefined, []);
    this.test = test;
    this.usual = usual;
    this.rare = rare;
  }
}

export type Step = Operation | Copy | Invocation | Loop | Branch;

export interface MachineFunction {
  readonly parameters: readonly Virtual[];
  readonly body: readonly Step[];
  readonly constants: Uint8Array;
}

export const NEGATED: Readonly<Record<Test, Test>> = { eq: "ne", ne: "eq", lt: "ge", ge: "lt", le: "gt", gt: "le" };
