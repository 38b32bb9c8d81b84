import type { Address, Condition, Register, Word } from "../vector/program.ts";
import { pushSigned, pushUnsigned } from "./leb128.ts";
import { assignLocals, LOOP_END, LOOP_START, mention } from "./locals.ts";
import { MARGIN_BYTES } from "./memory-map.ts";
import { OP, SIMD, TYPE, WORD_ARITHMETIC, WORD_TEST } from "./opcodes.ts";

/** Writes the stack-machine code of one function in terms of registers. */
export class FunctionWriter {
  /** Whether relaxed SIMD may be used. */
  readonly relaxed: boolean;
  private readonly registers: Register[];
  private readonly prologue: number[] = [];
  private readonly tokens: number[] = [];
  private readonly constants = new Map<string, Register>();

  constructor(registers: readonly Register[], relaxed: boolean) {
    this.registers = [...registers];
    this.relaxed = relaxed;
  }

  finish(): number[] {
    return assignLocals(this.prologue.concat(this.tokens, OP.end), this.registers);
  }

  bytes(...bytes: number[]): this {
    this.tokens.push(...bytes);
    return this;
  }

  simd(opcode: number): this {
    this.tokens.push(OP.simdPrefix);
    pushUnsigned(this.tokens, opcode);
    return this;
  }

  get(value: Word): this {
    if (typeof value === "number") pushSigned(this.bytes(OP.i32Const).tokens, value | 0);
    else this.tokens.push(OP.localGet, mention(value));
    return this;
  }

  int64(value: number): this {
    pushSigned(this.bytes(OP.i64Const).tokens, value);
    return this;
  }

  set(register: Register): void {
    this.tokens.push(OP.localSet, mention(register));
  }

  /** Moves the top of the stack into a new register. */
  keep(type: Register["type"]): Register {
    const register = this.temporary(type);
    this.set(register);
    return register;
  }

  /** Sixteen bytes, made once at the start of the function: V8 would build them anew on each pass of a loop. */
  constant(bytes: readonly number[]): Register {
    const key = bytes.join();
    let register = this.constants.get(key);
    if (!register) {
      register = this.temporary("i32");
      this.prologue.push(OP.simdPrefix, SIMD.constant, ...bytes, OP.localSet, mention(register));
      this.constants.set(key, register);
    }
    return register;
  }

  /** Picks 32-bit lanes from the two vectors on the stack. */
  shuffle(...lanes: [number, number, number, number]): this {
    this.simd(SIMD.shuffle);
    for (const lane of lanes) this.tokens.push(lane * 4, lane * 4 + 1, lane * 4 + 2, lane * 4 + 3);
    return this;
  }

  test({ test, left, right }: Condition): this {
    return this.get(left).get(right).bytes(WORD_TEST[test]);
  }

  /**
   * Pushes an address, all but the part that is returned for `immediate`. Wasm adds that part without wrapping, so
   * it must be small enough to leave the rest above zero.
   */
  address({ base, index, offset }: Address): number {
    this.get(base);
    if (index) this.get(index).bytes(WORD_ARITHMETIC.add);
    if (offset >= 0 && offset < MARGIN_BYTES) return offset;
    this.get(offset).bytes(WORD_ARITHMETIC.add);
    return 0;
  }

  /** What follows the opcode of a memory access. Only atomics have to state an alignment. */
  immediate(offset: number, alignmentBits = 0): this {
    this.tokens.push(alignmentBits);
    pushUnsigned(this.tokens, offset);
    return this;
  }

  /** Branches on the top of the stack. */
  if(body: () => void, otherwise?: () => void): void {
    this.bytes(OP.if, TYPE.none);
    body();
    if (otherwise) {
      this.bytes(OP.else);
      otherwise();
    }
    this.bytes(OP.end);
  }

  /** Tests at the bottom, so that a pass takes one branch. */
  while(condition: Condition, body: () => void): void {
    this.test(condition).if(() => {
      this.bytes(LOOP_START, OP.loop, TYPE.none);
      body();
      this.test(condition).bytes(OP.branchIf, 0, OP.end, LOOP_END);
    });
  }

  private temporary(type: Register["type"]): Register {
    const register = { id: this.registers.length, type };
    this.registers.push(register);
    return register;
  }
}
