import { at } from "../../src/vector/assembler.ts";
import { type Builder, laneBytes, type Vector } from "../../src/vector/builder.ts";
import type { LaneType, VectorOperation, WordOperation } from "../../src/vector/program.ts";
import { LANE_TYPES } from "../vector/harness.ts";

const FOR_ALL: VectorOperation[] = ["add", "sub", "mul", "and", "or", "xor", "andNot"];
const FOR_FLOATS: VectorOperation[] = [...FOR_ALL, "min", "max", "div"];
const BINARY: Record<LaneType, VectorOperation[]> = {
  f32: FOR_FLOATS,
  f64: FOR_FLOATS,
  i32: [...FOR_ALL, "min", "max"],
  i64: FOR_ALL,
};
const WORD_OPERATIONS: WordOperation[] = [
  "add",
  "sub",
  "mul",
  "div",
  "rem",
  "min",
  "max",
  "and",
  "or",
  "xor",
  "shl",
  "shr",
];

/** A program, not meant to be run, with each instruction of the IR on each type and each kind of operand. */
export function everyInstruction(k: Builder): void {
  const [base, number] = k.parameters;
  const keep = (vector: Vector): void => k.store(base, vector);

  for (const type of LANE_TYPES) {
    const shared = k.load(type, base);
    const isFloat = type === "f32" || type === "f64";
    for (const operand of [
      () => shared,
      () => k.load(type, base),
      () => k.load(type, base, { stride: 0 }),
      () => k.constant(type, 3),
    ]) {
      for (const operation of BINARY[type]) keep(k.op(operation, operand(), operand()));
      for (const test of isFloat ? (["eq", "lt", "ne", "le"] as const) : (["eq", "lt"] as const)) {
        keep(k.compare(test, operand(), operand()));
        keep(k.select(k.compare(test, shared, operand()), shared, shared));
      }
      keep(k.select(k.load("i32", base), operand(), operand()));
      for (let distance = 1; distance < k.lanes; distance *= 2) keep(k.exchange(operand(), distance));
      for (const other of LANE_TYPES) {
        const needsHelp = [type, other].includes("i64") && ![type, other].includes("i32");
        if (!needsHelp) keep(k.convert(operand(), other));
      }
      if (isFloat) {
        for (const operation of ["sqrt", "floor", "ceil", "trunc", "round"] as const) keep(k.op(operation, operand()));
        keep(k.multiplyAdd(operand(), operand(), operand()));
      } else {
        for (const direction of ["left", "right", "rightSigned"] as const) keep(k.shift(direction, operand(), 5));
      }
      if (type === "f32") keep(k.lanewise("toHalf", "i32", [operand()]));
      if (type !== "i32") continue;
      keep(k.lanewise("fromHalf", "f32", [operand()]));
      keep(k.gather("f32", at(base, number), operand()));
      keep(k.splat(k.plus(k.firstLane(operand()), k.signBits(operand()))));
    }
    for (const bytes of type === "i32" ? ([1, 2, 4] as const) : [laneBytes(type)]) {
      for (const layout of [{}, { count: 3 }, { count: number }, { stride: 0 }, { stride: -40 }, { stride: number }]) {
        for (const signed of [false, true]) {
          const access = { ...layout, element: { bytes, signed } };
          k.store(base, k.load(type, base, access), access);
        }
      }
    }
  }
  k.loadColumns(base, number).forEach(keep);

  for (const operation of WORD_OPERATIONS) {
    for (const right of [number, 7, 16]) k.storeWord(base, k.word(operation, base, right));
  }
  for (const bytes of [1, 2, 4, 8] as const) k.storeWord(base, k.loadWord(base, bytes), bytes);
  const address = at(base, 4);
  k.atomic("add", address, k.atomic("exchange", address, k.atomicLoad(address)));
  k.emit({ kind: "prefetch", address });
  k.emit({ kind: "wait", address, expected: number, milliseconds: 5 });
  k.emit({ kind: "wake", address });
  k.emit({ kind: "pause" });
  k.emit({ kind: "call", handle: number, args: [base, 1, number, 2] });
}
