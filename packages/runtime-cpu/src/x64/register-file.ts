import { type Encoder, type Location, locationAt, NONE, RSP } from "./encoder.ts";
import { type Bank, type Virtual, WORDS } from "./machine.ts";
import { MOV, STORE_WORD, VMOVUP, VMOVUP_STORE } from "./opcodes.ts";

/** Which value is in each register at some point of the code. A live value that is in none is in its slot. */
export interface Assignment {
  readonly occupants: readonly (Virtual | undefined)[];
  /** The registers whose values are newer than their slots. */
  readonly unsaved: number;
}

/** The stack memory of one function. */
export class Frame {
  bytes = 0;

  /** A place that is aligned to its own size. */
  reserve(bytes: number): Location {
    const offset = Math.ceil(this.bytes / bytes) * bytes;
    this.bytes = offset + bytes;
    return locationAt(RSP, offset);
  }
}

export const lowestRegister = (set: number): number => 31 - Math.clz32(set & -set);

/**
 * The registers of one bank and their spill slots, with the moves between them. None of those moves changes the
 * flags or k1, so they may come between any two instructions. Sets of registers are bit masks.
 */
export class RegisterFile {
  readonly size: number;
  readonly occupants: (Virtual | undefined)[];
  free: number;
  /** Every register that has held something. */
  touched = 0;
  private unsaved = 0;
  private readonly freeSlots: Location[] = [];
  private readonly bank: Bank;
  private readonly bytes: number;
  private readonly code: Encoder;
  private readonly frame: Frame;

  constructor(bank: Bank, count: 16 | 32, bytes: number, code: Encoder, frame: Frame) {
    this.bank = bank;
    this.bytes = bytes;
    this.code = code;
    this.frame = frame;
    this.occupants = new Array(count).fill(undefined);
    this.free = bank === WORDS ? 0xffff & ~(1 << RSP) : (2 ** count - 1) | 0;
    this.size = bank === WORDS ? count - 1 : count;
  }

  /** Records that a free register holds a new value of `value`. */
  define(value: Virtual, register: number): void {
    this.occupy(value, register);
    this.markUnsaved(value);
  }

  markUnsaved(value: Virtual): void {
    this.unsaved |= 1 << value.register;
  }

  /** Brings a value from its slot to a free register. */
  reload(value: Virtual, register: number): void {
    this.move(register, value.slot!);
    this.occupy(value, register);
  }

  /** Takes a value out of its register, if it has one, and keeps it in its slot. */
  evict(value: Virtual): void {
    if (value.register === NONE) return;
    this.save(value);
    this.forget(value);
  }

  /** Frees the value's register, if it has one, without saving it. */
  forget(value: Virtual): void {
    const { register } = value;
    if (register === NONE) return;
    this.occupants[register] = undefined;
    this.free |= 1 << register;
    this.unsaved &= ~(1 << register);
    value.register = NONE;
  }

  releaseSlot(value: Virtual): void {
    if (value.slot) this.freeSlots.push(value.slot);
    value.slot = undefined;
  }

  move(to: number, from: number | Location): void {
    if (to !== from) this.code.simple(this.bank === WORDS ? MOV : VMOVUP[4], this.bytes, to, from);
  }

  snapshot(): Assignment {
    return { occupants: [...this.occupants], unsaved: this.unsaved };
  }

  /** Goes back to an earlier assignment, less the values that end by `position`, to start on another path. */
  rewind({ occupants, unsaved }: Assignment, position: number): void {
    for (const value of this.occupants) if (value) this.forget(value);
    for (const [register, value] of occupants.entries()) {
      if (value && value.end > position) this.occupy(value, register);
    }
    this.unsaved = unsaved & ~this.free;
  }

  /** Emits the moves that give the assignment of another path, less the values that end by `position`. */
  conform(target: Assignment, position: number): void {
    const wanted = target.occupants.map((value) => (value && value.end > position ? value : undefined));
    for (const value of this.occupants) {
      if (!value) continue;
      const register = wanted.indexOf(value);
      if (register < 0) this.evict(value);
      else if ((target.unsaved & (1 << register)) === 0) this.save(value);
    }
    let misplaced = wanted.flatMap((value, register) => (value && value.register !== register ? [register] : []));
    while (misplaced.length > 0) {
      const ready = misplaced.filter((register) => !this.occupants[register]);
      for (const register of ready) this.relocate(wanted[register]!, register);
      if (ready.length === 0) this.stepAside(this.occupants[misplaced[0]!]!);
      misplaced = misplaced.filter((register) => !ready.includes(register));
    }
    this.unsaved = target.unsaved & ~this.free;
  }

  /** Breaks a cycle of values that each wait for the next one's register. */
  private stepAside(value: Virtual): void {
    if (this.free === 0) this.evict(value);
    else this.relocate(value, lowestRegister(this.free));
  }

  private relocate(value: Virtual, register: number): void {
    this.move(register, value.register === NONE ? value.slot! : value.register);
    this.forget(value);
    this.define(value, register);
  }

  private occupy(value: Virtual, register: number): void {
    this.occupants[register] = value;
    this.free &= ~(1 << register);
    this.touched |= 1 << register;
    value.register = register;
  }

  private save(value: Virtual): void {
    const bit = 1 << value.register;
    if ((this.unsaved & bit) === 0) return;
    value.slot ??= this.freeSlots.pop() ?? this.frame.reserve(this.bytes);
    this.code.simple(this.bank === WORDS ? STORE_WORD[8] : VMOVUP_STORE[4], this.bytes, value.register, value.slot);
    this.unsaved &= ~bit;
  }
}
