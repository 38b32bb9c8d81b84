import { at, is } from "../../src/vector/assembler.ts";
import type { Builder } from "../../src/vector/builder.ts";
import type { Condition, Word, WordOperation } from "../../src/vector/program.ts";
import { type Checks, expectSame, lanesOf, opaque, run } from "./harness.ts";

const ANY = [0, 1, -1, 7, -128, 200, 2 ** 31 - 1, -(2 ** 31)];
const DIVISORS = [1, 2, 3, 7, 64, 1000, 2 ** 31 - 1];
const SHIFTS = [0, 1, 5, 31];

type Meaning = (a: bigint, b: bigint, width: number) => bigint;

const OPERATIONS: Record<WordOperation, [left: number[], right: number[], meaning: Meaning]> = {
  add: [ANY, ANY, (a, b) => a + b],
  sub: [ANY, ANY, (a, b) => a - b],
  mul: [ANY, ANY, (a, b) => a * b],
  div: [[0, ...DIVISORS], DIVISORS, (a, b) => a / b],
  rem: [[0, ...DIVISORS], DIVISORS, (a, b) => a % b],
  min: [ANY, ANY, (a, b) => BigInt(Math.min(Number(a), Number(b)))],
  max: [ANY, ANY, (a, b) => BigInt(Math.max(Number(a), Number(b)))],
  and: [ANY, ANY, (a, b) => a & b],
  or: [ANY, ANY, (a, b) => a | b],
  xor: [ANY, ANY, (a, b) => a ^ b],
  shl: [ANY, SHIFTS, (a, b) => a << b],
  shr: [ANY, SHIFTS, (a, b, width) => BigInt.asUintN(width, a) >> b],
};

export const CONDITIONS: Record<Condition["test"], (a: number, b: number) => boolean> = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};

/** Every pair of values, with each side as an immediate and in a register. */
function pairs(lefts: readonly number[], rights: readonly number[]) {
  return lefts.flatMap((a) =>
    rights.flatMap((b) =>
      [0, 1, 2, 3].map((form) => ({
        a,
        b,
        name: `${a} and ${b} in form ${form}`,
        operands: (k: Builder): [Word, Word] => [form & 1 ? opaque(k, a) : a, form & 2 ? opaque(k, b) : b],
      })),
    ),
  );
}

export const wordChecks: Checks = {
  "word arithmetic wraps at the size of an address": (engine) => {
    const { wordBytes } = engine.target;
    for (const operation of Object.keys(OPERATIONS) as WordOperation[]) {
      const [lefts, rights, meaning] = OPERATIONS[operation];
      const cases = pairs(lefts, rights);
      const output = run(engine, new Uint8Array(cases.length * wordBytes), (k, base) => {
        for (const [i, { operands }] of cases.entries()) {
          const [left, right] = operands(k);
          const result = k.register("word");
          // Past the assembler, which would fold many of these away.
          k.emit({ kind: "word", result, operation, left, right });
          k.storeWord(at(base, i * wordBytes), result);
        }
      });
      expectSame(
        (i) => `${operation} of ${cases[i]!.name}`,
        Array.from(lanesOf(wordBytes === 4 ? "i32" : "i64", output), BigInt),
        cases.map(({ a, b }) => BigInt.asIntN(wordBytes * 8, meaning(BigInt(a), BigInt(b), wordBytes * 8))),
      );
    }
  },

  "the assembler's shortcuts keep the meaning": (engine) => {
    const cases = pairs([0, 1, 17], [1, 5]);
    const expected = cases.flatMap(({ a, b }) => [2 * a + b, a - b, a * b, Math.min(a, b), Math.floor(a / b), a % b]);
    const output = run(engine, new Uint8Array(expected.length * 4), (k, base) => {
      const results = cases.flatMap(({ operands }) => {
        const [a, b] = operands(k);
        return [k.plus(a, b, a), k.minus(a, b), k.times(a, b), k.least(a, b), ...k.divide(a, b)];
      });
      for (const [i, result] of results.entries()) k.storeWord(at(base, i * 4), result, 4);
    });
    expectSame("result", lanesOf("i32", output), expected);
  },

  "conditions compare with signs": (engine) => {
    const cases = pairs(ANY, ANY);
    for (const test of Object.keys(CONDITIONS) as Condition["test"][]) {
      const output = run(engine, new Uint8Array(cases.length), (k, base) => {
        for (const [i, { operands }] of cases.entries()) {
          const mark = (value: number) => () => k.storeWord(at(base, i), value, 1);
          k.if(is[test](...operands(k)), mark(1), mark(2));
        }
      });
      const expected = cases.map(({ a, b }) => (CONDITIONS[test](a, b) ? 1 : 2));
      expectSame((i) => `${test} of ${cases[i]!.name}`, output, expected);
    }
  },

  "loops run no times, once and many times, and a snapshot keeps its value": (engine) => {
    for (const count of [-1, 0, 1, 10]) {
      const output = run(engine, new Uint8Array(12), (k, base) => {
        const sum = k.counter(0);
        k.range(0, opaque(k, count), 3, (i) => k.advance(sum, k.plus(i, 1)));
        const earlier = k.snapshot(sum);
        k.repeat(opaque(k, count), () => k.advance(sum, 100));
        const power = k.counter(1);
        k.while(is.le(power, count), () => k.set(power, k.times(power, 2)));
        for (const [i, word] of [earlier, sum, power].entries()) k.storeWord(at(base, i * 4), word, 4);
      });
      const expected = { 1: [1, 101, 2], 10: [22, 1022, 16] }[count] ?? [0, 0, 1];
      expectSame(`${count} times`, lanesOf("i32", output), expected);
    }
  },
};
