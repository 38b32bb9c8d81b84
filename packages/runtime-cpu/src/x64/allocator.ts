import { ARGUMENT_REGISTERS, CALLER_SAVED, type Encoder, type Location, NONE } from "./encoder.ts";
import {
  type Bank,
  type Branch,
  type Copy,
  type Invocation,
  type Loop,
  type MachineFunction,
  Memory,
  NEGATED,
  type Operand,
  type Operation,
  type Step,
  VECTORS,
  type Virtual,
  WORDS,
  ZERO,
} from "./machine.ts";
import { type Field, MOV_IMMEDIATE, type Opcode, type Variant, VPBROADCAST, VXORP } from "./opcodes.ts";
import { type Frame, lowestRegister, RegisterFile } from "./register-file.ts";

const LOOP_ALIGNMENT = 32;
/** Makes a use beyond the end of a loop further off than any use within it. */
const LOOP_EXIT_DISTANCE = 2 ** 22;

/**
 * Assigns registers and encodes in one walk over a function whose liveness is known.
 *
 * Straight-line code evicts the value whose next use is furthest. Before a loop, the outer values that it uses most
 * are given the registers that its own values leave over, and the others wait in their slots. So a value moves
 * between registers and memory at the edges of loops, and a loop that fits has no spills whatever surrounds it.
 */
export class Allocator {
  readonly files: readonly [RegisterFile, RegisterFile];
  private readonly code: Encoder;
  private readonly vectorBytes: number;
  private readonly loops: Loop[] = [];
  private position = 0;
  /** By bank: the registers that the present instruction needs, and those that the innermost loop starts with. */
  private readonly locked: [number, number] = [0, 0];
  private homes: readonly number[] = [0, 0];

  constructor(code: Encoder, frame: Frame, vectorBytes: number) {
    this.code = code;
    this.vectorBytes = vectorBytes;
    this.files = [
      new RegisterFile(WORDS, 16, 8, code, frame),
      new RegisterFile(VECTORS, vectorBytes === 64 ? 32 : 16, vectorBytes, code, frame),
    ];
  }

  run({ parameters, body }: MachineFunction): void {
    for (const [i, parameter] of parameters.entries()) {
      if (parameter.end > 0) this.files[WORDS].define(parameter, ARGUMENT_REGISTERS[i]!);
    }
    this.block(body);
  }

  private block(steps: readonly Step[]): void {
    for (const step of steps) {
      this.position = step.position;
      if (step.kind === "operation") this.operation(step);
      else if (step.kind === "copy") this.copy(step);
      else if (step.kind === "invocation") this.invocation(step);
      else if (step.kind === "loop") this.loop(step);
      else this.branch(step);
      this.unlock();
      for (const value of step.dying) {
        this.files[value.bank].forget(value);
        if (value.end <= this.position) this.files[value.bank].releaseSlot(value);
      }
    }
  }

  // Control flow.

  private loop(loop: Loop): void {
    const outerHomes = this.homes;
    this.homes = [this.enterLoop(loop, WORDS), this.enterLoop(loop, VECTORS)];
    const head = this.files.map((file) => file.snapshot());
    const skip = this.code.jumpForward(NEGATED[loop.test]);
    if (loop.innermost) this.code.align(LOOP_ALIGNMENT);
    const start = this.code.length;
    this.loops.push(loop);
    this.block(loop.body);
    this.loops.pop();
    for (const [bank, file] of this.files.entries()) file.conform(head[bank]!, loop.position);
    this.code.jumpBack(start, loop.test);
    this.code.land(skip);
    this.position = loop.end;
    this.homes = outerHomes;
  }

  /** Chooses the outer values that start each turn in registers, and returns those registers. */
  private enterLoop(loop: Loop, bank: Bank): number {
    const file = this.files[bank];
    const { weights } = loop;
    const used = [...weights.keys()].filter((value) => value.bank === bank);
    used.sort((a, b) => weights.get(b)! - weights.get(a)!);
    const idle = file.occupants.filter((value): value is Virtual => value !== undefined && !weights.has(value));
    idle.sort((a, b) => this.distance(a) - this.distance(b));
    let room = file.size - loop.pressure[bank];
    // What stays in memory passes through a register now and then.
    if (used.length > room) room--;
    const kept = [...used, ...idle].slice(0, Math.max(room, 0));

    for (const value of file.occupants) if (value && !kept.includes(value)) file.evict(value);
    for (const value of kept) {
      if (value.register === NONE) file.reload(value, this.take(bank, value.home));
      if (loop.written.has(value)) file.markUnsaved(value);
      value.home = value.register;
    }
    this.unlock();
    return ~file.free;
  }

  /** The rare arm pays for all that it takes to end with the registers as the usual arm leaves them. */
  private branch({ test, usual, rare, usualEnd, end }: Branch): void {
    const entry = this.files.map((file) => file.snapshot());
    let exit = entry;
    let join = this.code.jumpForward(usual.length === 0 ? NEGATED[test] : test);
    if (usual.length > 0) {
      const toRare = join;
      this.block(usual);
      exit = this.files.map((file) => file.snapshot());
      join = this.code.jumpForward();
      this.code.land(toRare);
      for (const [bank, file] of this.files.entries()) file.rewind(entry[bank]!, usualEnd);
    }
    this.block(rare);
    for (const [bank, file] of this.files.entries()) file.conform(exit[bank]!, end);
    this.code.land(join);
  }

  // Instructions.

  private operation(step: Operation): void {
    const variant = step.opcode.variants && this.cheapest(step, step.opcode.variants);
    const opcode = variant?.opcode ?? step.opcode;
    const inputs = variant ? variant.order.map((i) => step.inputs[i]!) : step.inputs;
    let reg = opcode.filler;
    let vvvv = 0;
    let rm: number | Location = opcode.filler;
    let immediate = step.immediate ?? opcode.immediate;

    for (const input of inputs) this.lockIfResident(input);
    let tied: Operand | undefined;
    let inRm: Operand | undefined;
    for (let i = 0; i < inputs.length; i++) {
      const input = inputs[i]!;
      const field = opcode.inputs[i]!;
      if (field === "tied") tied = input;
      else if (field === "rm") inRm = input;
      else if (field === "reg") reg = this.inRegister(input);
      else if (field === "vvvv") vvvv = this.inRegister(input);
      else if (field === "is4") immediate = this.inRegister(input) << 4;
      else rm = this.inRegister(input);
    }
    if (inRm) rm = fitsInRm(inRm, opcode) ? this.locate(inRm) : this.inRegister(inRm);

    if (step.result) {
      const register = tied ? this.overwritable(tied, step) : this.resultRegister(step);
      this.define(step.result, register);
      if (opcode.result === "reg") reg = register;
      else if (opcode.result === "vvvv") vvvv = register;
      else rm = register;
    }
    this.code.instruction(opcode, step.bytes, reg, vvvv, rm, immediate, step.masking);
  }

  private cheapest(step: Operation, variants: readonly Variant[]): Variant {
    let best = variants[0]!;
    let bestCost = Infinity;
    for (const variant of variants) {
      let cost = 0;
      for (let i = 0; i < variant.order.length; i++) {
        cost += this.cost(step.inputs[variant.order[i]!]!, variant.opcode.inputs[i]!, step);
      }
      if (cost < bestCost) {
        best = variant;
        bestCost = cost;
      }
    }
    return best;
  }

  /** A load or a move costs 4. Less than that steers a result toward the register where its loop will want it. */
  private cost(input: Operand, field: Field, step: Operation): number {
    if (input instanceof Memory || input.register === NONE) return field === "rm" ? 0 : 4;
    if (field !== "tied") return 0;
    if (!step.dying.includes(input)) return 5;
    if (input.register === wishOf(step.result!)) return 0;
    return this.homes[input.bank]! & (1 << input.register) ? 1 : 2;
  }

  private copy(step: Copy): void {
    const result = step.result!;
    this.files[result.bank].forget(result);
    this.lockIfResident(step.inputs[0]!);
    this.define(result, this.overwritable(step.inputs[0]!, step));
  }

  private invocation({ routine, args, result }: Invocation): void {
    for (const [bank, file] of this.files.entries()) {
      for (const value of file.occupants) {
        if (value && routine.clobbers[bank]! & (1 << value.register)) file.evict(value);
      }
    }
    for (const [i, arg] of args.entries()) {
      const register = routine.argumentRegisters[i]!;
      if (typeof arg === "number") this.code.simple(MOV_IMMEDIATE, 0, 0, register, arg);
      else this.load(WORDS, register, arg);
    }
    this.code.raw(routine.code);
    if (result) this.define(result, routine.resultRegister!);
  }

  // Operands.

  private define(result: Virtual, register: number): void {
    const file = this.files[result.bank];
    file.forget(result);
    file.define(result, register);
  }

  /** A free register for a result that is written after every input has been read. */
  private resultRegister({ result, dying }: Operation): number {
    const { bank } = result!;
    const file = this.files[bank];
    const freeBefore = file.free;
    for (const value of dying) this.files[value.bank].forget(value);
    this.unlock();
    // A variable that dies here is likely to get this result, or one made from it, as its next value.
    const vacated = file.free & ~freeBefore & this.homes[bank]!;
    const wish = wishOf(result!);
    const granted = wish !== NONE && (file.free & (1 << wish)) !== 0;
    return this.take(bank, granted || vacated === 0 ? wish : lowestRegister(vacated));
  }

  /** A free register that holds the input's value, and that no other input of the step is in. */
  private overwritable(input: Operand, { result, dying }: Operation | Copy): number {
    const { bank } = result!;
    if (!(input instanceof Memory) && input.register !== NONE && dying.includes(input)) {
      const { register } = input;
      this.files[bank].forget(input);
      return register;
    }
    const register = this.take(bank, wishOf(result!));
    this.load(bank, register, input);
    return register;
  }

  private inRegister(input: Operand): number {
    if (input instanceof Memory) {
      const register = this.take(VECTORS, NONE);
      this.load(VECTORS, register, input);
      return register;
    }
    if (input.register === NONE) this.files[input.bank].reload(input, this.take(input.bank, input.home));
    return input.register;
  }

  private load(bank: Bank, register: number, input: Operand): void {
    if (input === ZERO) {
      this.code.instruction(VXORP[4], 16, register, register, register, undefined, "none");
    } else if (input instanceof Memory && input.broadcast) {
      this.code.simple(VPBROADCAST[input.broadcast], this.vectorBytes, register, this.address(input, 0));
    } else {
      this.files[bank].move(register, this.locate(input));
    }
  }

  private locate(input: Operand): number | Location {
    if (input instanceof Memory) return this.address(input, input.broadcast);
    return input.register === NONE ? input.slot! : input.register;
  }

  private address({ base, index, scale, offset }: Memory, broadcast: Location["broadcast"]): Location {
    return {
      base: base ? this.inRegister(base) : NONE,
      index: index ? this.inRegister(index) : NONE,
      scale,
      offset,
      broadcast,
    };
  }

  private lockIfResident(input: Operand | undefined): void {
    if (input instanceof Memory) {
      this.lockIfResident(input.base);
      this.lockIfResident(input.index);
    } else if (input && input.register !== NONE) {
      this.locked[input.bank] |= 1 << input.register;
    }
  }

  private unlock(): void {
    this.locked[WORDS] = this.locked[VECTORS] = 0;
  }

  // Choosing registers.

  /** Frees and locks a register: the wished one if that costs nothing. */
  private take(bank: Bank, wish: number): number {
    const file = this.files[bank];
    if ((file.free & ~this.locked[bank]) === 0) file.evict(this.furthest(bank));
    let choices = file.free & ~this.locked[bank];
    if (wish !== NONE) choices = choices & (1 << wish) || choices;
    choices = choices & ~this.homes[bank]! || choices;
    if (bank === WORDS) choices = choices & CALLER_SAVED || choices;
    const register = lowestRegister(choices);
    this.locked[bank] |= 1 << register;
    return register;
  }

  private furthest(bank: Bank): Virtual {
    let victim: Virtual | undefined;
    let victimDistance = -1;
    for (const value of this.files[bank].occupants) {
      if (!value || this.locked[bank] & (1 << value.register)) continue;
      const distance = this.distance(value);
      if (distance > victimDistance) {
        victim = value;
        victimDistance = distance;
      }
    }
    return victim!;
  }

  /** Ranks values by when they are next needed, on the guess that every loop goes round again. */
  private distance(value: Virtual): number {
    while (value.nextAccess && value.nextAccess.step.position <= this.position) {
      value.previousPosition = value.nextAccess.step.position;
      value.nextAccess = value.nextAccess.next;
    }
    const next = value.nextAccess?.step.position ?? LOOP_EXIT_DISTANCE - 1;
    const previous = value.previousPosition;
    let exits = 0;
    for (let depth = this.loops.length - 1; depth >= 0; depth--, exits++) {
      const { position: start, end } = this.loops[depth]!;
      if (next < end) break;
      if (previous > start) return exits * LOOP_EXIT_DISTANCE + end + (previous - start);
    }
    return exits * LOOP_EXIT_DISTANCE + next;
  }
}

/** An embedded broadcast needs an instruction that reads a whole vector of lanes of its size. */
const fitsInRm = (input: Operand, { span, wide }: Opcode): boolean =>
  !(input instanceof Memory) || input.broadcast === 0 || (span === "full" && input.broadcast === (wide ? 8 : 4));

/** The register where the value's loop will want it, or the variable that it is about to become. */
const wishOf = ({ home, destination }: Virtual): number => (home === NONE && destination ? destination.home : home);
