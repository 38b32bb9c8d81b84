import type { Engine } from "../../src/engine.ts";
import { type Builder, RESERVED_SCRATCH_BYTES } from "../../src/vector/builder.ts";
import type { Element, LaneType, Register } from "../../src/vector/program.ts";
import { type Checks, expectSame, load, Random, times } from "../vector/harness.ts";
import { guardedArray } from "./guard-pages.ts";

const STORED: readonly [LaneType, Element["bytes"]][] = [
  ["i32", 1],
  ["i32", 2],
  ["f32", 4],
  ["f64", 8],
];

type Copy = (k: Builder, to: Register, from: Register, argument: Register) => void;

/** Runs a copy between arrays that both touch a guard page, on one side and then on the other. */
function checkCopy(engine: Engine, what: string, bytes: number, argument: number, copy: Copy): void {
  const code = load(engine, (k) => copy(k, k.parameters[0], k.parameters[1], k.parameters[2]));
  const scratch = engine.allocate(RESERVED_SCRATCH_BYTES);
  const data = new Random(bytes).bytes(bytes);
  for (const side of ["before guard", "after guard"] as const) {
    const [to, from] = [guardedArray(bytes, side), guardedArray(bytes, side)];
    new Uint8Array(from.buffer).set(data);
    engine.call(code, to.address, from.address, argument, scratch.address);
    expectSame(`${what}, ${side}`, new Uint8Array(to.buffer), data);
    to.release();
    from.release();
  }
  scratch.release();
  code.release();
}

export const guardChecks: Checks = {
  "partial accesses stop at their count": (engine) => {
    for (const [type, bytes] of STORED) {
      const element = { bytes, signed: false };
      for (const count of times(engine.target.vectorBytes / 4 + 1, (i) => i)) {
        for (const known of [false, true]) {
          checkCopy(engine, `${count} of ${bytes} bytes`, count * bytes, count, (k, to, from, argument) => {
            const layout = { element, count: known ? count : argument };
            k.store(to, k.load(type, from, layout), layout);
          });
        }
      }
    }
  },

  "whole, strided and single accesses touch only their elements": (engine) => {
    const lanes = engine.target.vectorBytes / 4;
    for (const [type, bytes] of STORED) {
      const element = { bytes, signed: true };
      for (const layout of ["adjacent", "strided", "single"] as const) {
        const size = layout === "single" ? bytes : lanes * bytes;
        checkCopy(engine, `${layout} elements of ${bytes} bytes`, size, bytes, (k, to, from, argument) => {
          const stride = { adjacent: undefined, strided: argument, single: 0 }[layout];
          const vector = k.load(type, from, { element, stride });
          // A reader that takes the load as its memory operand must not read more than the load would.
          k.store(to, k.op("or", vector, 0), { element, stride });
        });
      }
    }
  },

  "loadColumns and gather touch only their elements": (engine) => {
    const { vectorBytes } = engine.target;
    checkCopy(engine, "loadColumns", 4 * vectorBytes, 16, (k, to, from, stride) => {
      for (const [j, column] of k.loadColumns(from, stride).entries())
        k.store(k.pointer(to, 4 * j), column, { stride });
    });
    checkCopy(engine, "gather", vectorBytes, 0, (k, to, from) => k.store(to, k.gather("f32", from, k.laneNumbers())));
  },
};
