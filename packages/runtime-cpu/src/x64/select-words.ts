import type { Condition, ThreadInstruction, WordInstruction, WordOperation } from "../vector/program.ts";
import {
  ARGUMENT_REGISTERS,
  CALLER_SAVED,
  fitsInByte,
  R10,
  R11,
  RAX,
  RCX,
  RDI,
  RDX,
  RSI,
  type Test,
} from "./encoder.ts";
import { Memory, type Routine, type Virtual } from "./machine.ts";
import * as x86 from "./opcodes.ts";
import type { Selector, WordValue } from "./selector.ts";

const setOf = (...registers: number[]): number => registers.reduce((set, register) => set | (1 << register), 0);

/** `xor edx, edx; div ecx` */
const division = (resultRegister: number): Routine => ({
  code: [0x31, 0xd2, 0xf7, 0xf1],
  argumentRegisters: [RAX, RCX],
  resultRegister,
  clobbers: [setOf(RAX, RCX, RDX), 0],
});
const DIVISIONS = { div: division(RAX), rem: division(RDX) };
const SYSCALL: Routine = {
  code: [0x0f, 0x05],
  argumentRegisters: [RAX, RDI, RSI, RDX, R10],
  clobbers: [setOf(RAX, RDI, RSI, RDX, R10, RCX, R11), 0],
};
/** `call rax` */
const CALL: Routine = {
  code: [0xff, 0xd0],
  argumentRegisters: [RAX, ...ARGUMENT_REGISTERS],
  clobbers: [CALLER_SAVED, -1],
};
const PAUSE: Routine = { code: [0xf3, 0x90], argumentRegisters: [], clobbers: [0, 0] };

const SYS_FUTEX = 202;
const FUTEX_WAIT_PRIVATE = 128;
const FUTEX_WAKE_PRIVATE = 129;

const MIRRORED: Record<Test, Test> = { eq: "eq", ne: "ne", lt: "gt", gt: "lt", le: "ge", ge: "le" };
const ARITHMETIC = { add: x86.ADD, sub: x86.SUB, mul: x86.IMUL, and: x86.AND, or: x86.OR, xor: x86.XOR };
const ORDERED: readonly WordOperation[] = ["sub", "div", "rem", "shl", "shr"];

const isPowerOfTwo = (value: number): boolean => value > 0 && (value & (value - 1)) === 0;
const bitLength = (value: number): number => 32 - Math.clz32(value);
const immediateForm = ({ short, long }: x86.Arithmetic, value: number): x86.Opcode =>
  fitsInByte(value) ? short : long;

/** `inPlace` says that the result is about to replace the left operand. */
export function selectWord(s: Selector, instruction: WordInstruction, inPlace: boolean): void {
  if (instruction.kind === "word") {
    const { result, operation, left, right } = instruction;
    s.bind(result, calculate(s, operation, s.word(left), s.word(right), inPlace));
  } else if (instruction.kind === "loadWord") {
    s.bind(instruction.result, s.scalar(x86.LOAD_WORD[instruction.bytes], [s.address(instruction.address)]));
  } else {
    const { address, value, bytes } = instruction;
    s.flushLoads();
    s.effect(x86.STORE_WORD[bytes], [s.address(address), s.inRegister(s.word(value))]);
  }
}

function calculate(s: Selector, operation: WordOperation, left: WordValue, right: WordValue, inPlace = false): Virtual {
  if (typeof left === "number") {
    if (typeof right !== "number" && !ORDERED.includes(operation)) return calculate(s, operation, right, left);
    return calculate(s, operation, s.inRegister(left), right);
  }
  switch (operation) {
    case "div":
    case "rem":
      if (typeof right === "number") return divideByConstant(s, operation, left, right);
      return s.invoke(DIVISIONS[operation], [left, right]);
    case "min":
    case "max": {
      const other = s.inRegister(right);
      s.effect(x86.CMP.operand, [left, other]);
      return s.scalar(operation === "min" ? x86.CMOVL : x86.CMOVG, [other, left]);
    }
    case "shl":
    case "shr":
      if (typeof right !== "number") return s.scalar(operation === "shl" ? x86.SHLX : x86.SHRX, [left, right]);
      return s.scalar(operation === "shl" ? x86.SHL : x86.SHR, [left], { immediate: right });
    case "add":
      if (inPlace) break;
      return s.scalar(x86.LEA, [typeof right === "number" ? new Memory(left, right) : new Memory(left, 0, right)]);
    case "mul":
      if (typeof right === "number" && isPowerOfTwo(right)) return calculate(s, "shl", left, bitLength(right) - 1);
  }
  const forms = ARITHMETIC[operation];
  if (typeof right !== "number") return s.scalar(forms.operand, [left, right]);
  return s.scalar(immediateForm(forms, right), [left], { immediate: right });
}

function divideByConstant(s: Selector, operation: "div" | "rem", dividend: Virtual, divisor: number): Virtual {
  if (isPowerOfTwo(divisor)) {
    return operation === "div"
      ? calculate(s, "shr", dividend, bitLength(divisor) - 1)
      : calculate(s, "and", dividend, divisor - 1);
  }
  // A reciprocal that is rounded up to this many bits is exact for dividends up to 2^31. The branch of a program
  // that would divide by zero is never run, but it is still translated.
  const shift = 31 + bitLength(divisor);
  const reciprocal = Number((1n << BigInt(shift)) / BigInt(divisor || 1)) + 1;
  const quotient = calculate(s, "shr", calculate(s, "mul", dividend, s.word(reciprocal)), shift);
  return operation === "div" ? quotient : calculate(s, "sub", dividend, calculate(s, "mul", quotient, divisor));
}

/** Sets the flags, and returns the test that they pass when the condition holds. */
export function selectCondition(s: Selector, { test, left, right }: Condition): Test {
  const [a, b] = [s.word(left), s.word(right)];
  const mirror = typeof a === "number" && typeof b !== "number";
  const [first, second] = mirror ? [b, a] : [s.inRegister(a), b];
  if (typeof second === "number") s.effect(immediateForm(x86.CMP, second), [first], { immediate: second });
  else s.effect(x86.CMP.operand, [first, second]);
  return mirror ? MIRRORED[test] : test;
}

export function selectThread(s: Selector, instruction: ThreadInstruction): void {
  s.settle();
  switch (instruction.kind) {
    case "atomicLoad":
      // Every atomic write is locked, so a plain load is sequentially consistent.
      s.bind(instruction.result, s.scalar(x86.MOVSXD, [s.address(instruction.address)]));
      break;
    case "atomic": {
      const { result, operation, address, value } = instruction;
      const opcode = operation === "add" ? x86.LOCK_XADD : x86.XCHG;
      const earlier = s.scalar(opcode, [s.inRegister(s.word(value)), s.address(address)]);
      s.bind(result, s.scalar(x86.MOVSXD, [earlier]));
      break;
    }
    case "wait": {
      const { address, expected, milliseconds } = instruction;
      const cell = s.scalar(x86.LEA, [s.address(address)]);
      s.invoke(SYSCALL, [SYS_FUTEX, cell, FUTEX_WAIT_PRIVATE, s.word(expected), timespec(s, milliseconds)]);
      break;
    }
    case "wake": {
      const cell = s.scalar(x86.LEA, [s.address(instruction.address)]);
      s.invoke(SYSCALL, [SYS_FUTEX, cell, FUTEX_WAKE_PRIVATE, 2 ** 31 - 1]);
      break;
    }
    case "pause":
      s.invoke(PAUSE, []);
      break;
    case "call":
      s.invoke(
        CALL,
        [instruction.handle, ...instruction.args].map((arg) => s.word(arg)),
      );
      break;
  }
}

/** The address of a timeout as the kernel takes it, or null for none. */
function timespec(s: Selector, milliseconds: number): WordValue {
  if (milliseconds === Infinity) return 0;
  const fields = [milliseconds / 1000, (milliseconds % 1000) * 1e6].map((field) => BigInt(Math.floor(field)));
  return s.scalar(x86.LEA, [s.pool.lanes(fields, 8)]);
}
