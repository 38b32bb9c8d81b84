import type { Register } from "../vector/program.ts";
import { pushUnsigned } from "./leb128.ts";
import { TYPE } from "./opcodes.ts";

/** Code whose locals are not chosen yet is a list of tokens: bytes, these two marks, and mentions of registers. */
export const LOOP_START = 256;
export const LOOP_END = 257;
export const mention = (register: Register): number => ~register.id;

const PARAMETERS = 4;

/**
 * Gives the body of a function. Registers whose lives do not overlap share a local: engines allow only 50,000, and
 * both their compile time and the cost of a call into unoptimised code grow with the number.
 */
export function assignLocals(tokens: readonly number[], registers: readonly Register[]): number[] {
  const ends = lifeEnds(tokens, registers.length);
  const locals = new Int32Array(registers.length).fill(-1);
  for (let id = 0; id < PARAMETERS; id++) locals[id] = id;
  const types: number[] = [];
  const idle = { [TYPE.i32]: [] as number[], [TYPE.v128]: [] as number[] };
  const typeOf = (id: number) => (registers[id]!.type === "word" ? TYPE.i32 : TYPE.v128);
  const outliving = new Map<number, number[]>();
  const code: number[] = [];

  for (let position = 0; position < tokens.length; position++) {
    const token = tokens[position]!;
    if (token < 0) {
      const id = ~token;
      const end = ends[id]!;
      if (locals[id] === -1) {
        locals[id] = idle[typeOf(id)].pop() ?? PARAMETERS + types.push(typeOf(id)) - 1;
        if (tokens[end] === LOOP_END) (outliving.get(end) ?? outliving.set(end, []).get(end)!).push(id);
      }
      pushUnsigned(code, locals[id]!);
      if (end === position) idle[typeOf(id)].push(locals[id]!);
    } else if (token === LOOP_END) {
      for (const id of outliving.get(position) ?? []) idle[typeOf(id)].push(locals[id]!);
    } else if (token !== LOOP_START) {
      code.push(token);
    }
  }

  const declarations: number[] = [];
  pushUnsigned(declarations, types.length);
  for (const type of types) declarations.push(1, type);
  return declarations.concat(code);
}

/** Where each register dies: at its last mention, or at the end of a loop that mentions it and began after it. */
function lifeEnds(tokens: readonly number[], count: number): Int32Array {
  const starts = new Int32Array(count).fill(tokens.length).fill(-1, 0, PARAMETERS);
  const ends = new Int32Array(count);
  const loops: { start: number; inherited: number[] }[] = [];
  for (let position = 0; position < tokens.length; position++) {
    const token = tokens[position]!;
    if (token < 0) {
      const id = ~token;
      const start = Math.min(starts[id]!, position);
      starts[id] = start;
      ends[id] = position;
      loops.find((loop) => loop.start > start)?.inherited.push(id);
    } else if (token === LOOP_START) {
      loops.push({ start: position, inherited: [] });
    } else if (token === LOOP_END) {
      for (const id of loops.pop()!.inherited) ends[id] = position;
    }
  }
  return ends;
}
