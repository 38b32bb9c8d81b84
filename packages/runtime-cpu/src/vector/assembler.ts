import type { Address, Condition, Element, Instruction, Program, Register, Word, WordOperation } from "./program.ts";
import type { Target } from "./target.ts";

/** A word that can be assigned again. */
export type Counter = Register & { readonly mutable: true };

/** An address, or a register that holds one. */
export type Place = Address | Register;

/** A place, some bytes further on. */
export function at(place: Place, bytes: Word = 0): Address {
  const address = "base" in place ? place : { base: place, offset: 0 };
  if (typeof bytes === "number") return { ...address, offset: address.offset + bytes };
  if (address.index) throw new Error("an address has room for one index");
  return { ...address, index: bytes };
}

const comparison =
  (test: Condition["test"]) =>
  (left: Word, right: Word): Condition => ({ test, left, right });

/** Comparisons of words, for `if` and `while`. */
export const is = {
  eq: comparison("eq"),
  ne: comparison("ne"),
  lt: comparison("lt"),
  le: comparison("le"),
  gt: comparison("gt"),
  ge: comparison("ge"),
};

const FOLD: Partial<Record<WordOperation, (a: number, b: number) => number>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  min: Math.min,
  max: Math.max,
};

const RIGHT_IDENTITY: Partial<Record<WordOperation, number>> = { add: 0, sub: 0, mul: 1, div: 1, shl: 0, shr: 0 };

/** Builds the scalar side of a program: words, control flow and threads. */
export class Assembler {
  readonly target: Target;
  readonly parameters: readonly [Register, Register, Register, Register];
  /** Runs before everything else, so what it defines is in scope everywhere. */
  protected readonly prologue: Instruction[] = [];
  private readonly registers: Register[] = [];
  private block: Instruction[] = [];

  constructor(target: Target) {
    this.target = target;
    this.parameters = [this.register("word"), this.register("word"), this.register("word"), this.register("word")];
  }

  register(type: Register["type"]): Register {
    const register = { id: this.registers.length, type };
    this.registers.push(register);
    return register;
  }

  emit(instruction: Instruction): void {
    this.block.push(instruction);
  }

  finish(): Program {
    return { registers: this.registers, body: [...this.prologue, ...this.block] };
  }

  /** May return an operand as it is, so take a `snapshot` of a counter whose present value must last. */
  word(operation: WordOperation, left: Word, right: Word): Word {
    const fold = FOLD[operation];
    const folded = typeof left === "number" && typeof right === "number" ? fold?.(left, right) : undefined;
    if (folded !== undefined && Math.abs(folded) < 2 ** 31) return folded + 0;
    if (right === RIGHT_IDENTITY[operation]) return left;
    if (operation === "mul" && (left === 0 || right === 0)) return 0;
    if ((operation === "add" && left === 0) || (operation === "mul" && left === 1)) return right;
    const result = this.register("word");
    this.emit({ kind: "word", result, operation, left, right });
    return result;
  }

  plus(first: Word, ...rest: Word[]): Word {
    return rest.reduce((sum, term) => this.word("add", sum, term), first);
  }

  minus(left: Word, right: Word): Word {
    return this.word("sub", left, right);
  }

  times(left: Word, right: Word): Word {
    return this.word("mul", left, right);
  }

  least(left: Word, right: Word): Word {
    return this.word("min", left, right);
  }

  /** The quotient and the remainder. */
  divide(left: Word, right: Word): [Word, Word] {
    const quotient = this.word("div", left, right);
    return [quotient, this.minus(left, this.times(quotient, right))];
  }

  counter(initial: Word): Counter {
    const counter = this.register("word") as Counter;
    this.set(counter, initial);
    return counter;
  }

  set(counter: Counter, value: Word): void {
    this.emit({ kind: "assign", target: counter, value });
  }

  advance(counter: Counter, step: Word): void {
    if (step !== 0) this.set(counter, this.plus(counter, step));
  }

  snapshot(word: Word): Register {
    return this.counter(word);
  }

  inRegister(word: Word): Register {
    return typeof word === "number" ? this.snapshot(word) : word;
  }

  /** The address of a place, some bytes further on, in one register. */
  pointer(place: Place, bytes: Word = 0): Register {
    const { base, index, offset } = at(place);
    return this.inRegister(this.plus(base, index ?? 0, offset, bytes));
  }

  loadWord(place: Place, bytes: Element["bytes"] = this.target.wordBytes): Register {
    const result = this.register("word");
    this.emit({ kind: "loadWord", result, address: at(place), bytes });
    return result;
  }

  storeWord(place: Place, value: Word, bytes: Element["bytes"] = this.target.wordBytes): void {
    this.emit({ kind: "storeWord", value, address: at(place), bytes });
  }

  while(condition: Condition, body: () => void): void {
    this.emit({ kind: "while", condition, body: this.nested(body) });
  }

  if(condition: Condition, body: () => void, otherwise?: () => void): void {
    this.emit({ kind: "if", condition, body: this.nested(body), otherwise: otherwise ? this.nested(otherwise) : [] });
  }

  /** Counts from `start` while below `end`. */
  range(start: Word, end: Word, step: Word, body: (index: Register) => void): void {
    const index = this.counter(start);
    this.while(is.lt(index, end), () => {
      body(index);
      this.advance(index, step);
    });
  }

  /** A loop whose body needs no index, which saves a register. */
  repeat(count: Word, body: () => void): void {
    const remaining = this.counter(count);
    this.while(is.gt(remaining, 0), () => {
      body();
      this.advance(remaining, -1);
    });
  }

  atomicLoad(place: Place): Register {
    const result = this.register("word");
    this.emit({ kind: "atomicLoad", result, address: at(place) });
    return result;
  }

  atomic(operation: "add" | "exchange", place: Place, value: Word): Register {
    const result = this.register("word");
    this.emit({ kind: "atomic", result, operation, address: at(place), value });
    return result;
  }

  private nested(build: () => void): Instruction[] {
    const outer = this.block;
    const inner: Instruction[] = [];
    this.block = inner;
    build();
    this.block = outer;
    return inner;
  }
}
