import type { Engine } from "../../src/engine.ts";
import { at, is } from "../../src/vector/assembler.ts";
import { type Checks, expectSame, lanesOf, load, opaque, run, times } from "./harness.ts";

function sharedCells(engine: Engine, count: number) {
  const region = engine.allocate(count * 4);
  return { region, cells: new Int32Array(region.buffer(), region.byteOffset, count).fill(0) };
}

export const threadChecks: Checks = {
  "atomics give the earlier value, with its sign": (engine) => {
    const output = run(engine, new Uint8Array(32), (k, base) => {
      const cell = at(at(base, opaque(k, 20)), 4);
      const earlier = [
        k.atomic("add", cell, -5),
        k.atomic("add", cell, opaque(k, 2)),
        k.atomic("exchange", cell, -9),
        k.atomic("exchange", cell, opaque(k, -11)),
        k.atomicLoad(cell),
      ];
      k.emit({ kind: "pause" });
      for (const [i, word] of earlier.entries()) k.storeWord(at(base, i * 4), k.least(word, 0), 4);
    });
    expectSame("cell", lanesOf("i32", output), [0, -5, -3, -9, -11, 0, -11, 0]);
  },

  "wait ends on another value or on its deadline, and words outlive it": (engine) => {
    const start = Date.now();
    const output = run(engine, new Uint8Array(84), (k, base) => {
      const kept = times(20, (i) => opaque(k, i + 1));
      k.emit({ kind: "wait", address: at(base), expected: opaque(k, -1), milliseconds: 60_000 });
      k.emit({ kind: "wait", address: at(base), expected: 0, milliseconds: 2 });
      k.emit({ kind: "wake", address: at(base) });
      for (const [i, word] of kept.entries()) k.storeWord(at(base, 4 + i * 4), word, 4);
    });
    expectSame(
      "word",
      lanesOf("i32", output),
      times(21, (i) => i),
    );
    expectSame("ended early", [Date.now() - start < 30_000], [true]);
  },

  "call passes four words, nests, and keeps the caller's words": (engine) => {
    const inner = load(engine, (k) => {
      const [place, ...rest] = k.parameters;
      const crowd = times(20, (i) => k.plus(rest[i % 3]!, i));
      k.storeWord(place, k.plus(k.times(rest[0], 1000), ...crowd), 4);
    });
    const outer = load(engine, (k) => {
      const [handle, a, b, place] = k.parameters;
      k.emit({ kind: "call", handle, args: [place, b, a, -7] });
    });
    const memory = new Uint8Array(112);
    new BigInt64Array(memory.buffer).set([BigInt(outer.handle), BigInt(inner.handle)]);
    const output = run(engine, memory, (k, base) => {
      const kept = times(20, (i) => opaque(k, i));
      k.range(0, 4, 1, (i) => {
        const place = k.pointer(at(base, 16), k.times(i, 4));
        k.emit({ kind: "call", handle: k.loadWord(base), args: [k.loadWord(at(base, 8)), 3, i, place] });
      });
      for (const [i, word] of kept.entries()) k.storeWord(at(base, 32 + i * 4), word, 4);
    });
    const sums = times(4, (i) => 1007 * i + 7 * 3 - 6 * 7 + 190);
    expectSame("cell", lanesOf("i32", output, 16), [...sums, ...times(20, (i) => i)]);
    for (const code of [inner, outer]) code.release();
  },

  "threads lose no addition": async (engine) => {
    if (!engine.threads) return;
    const { region, cells } = sharedCells(engine, 1);
    const code = load(engine, (k) => {
      const [cell, count, a, b] = k.parameters;
      k.repeat(count, () => k.atomic("add", cell, k.minus(a, b)));
    });
    const calls = times(2, (i) => engine.threads!.call(code, [region.address, 200_000, 5 + i, 4]));
    engine.call(code, region.address, 200_000, 4, 0);
    await Promise.all(calls);
    expectSame("sum", cells, [200_000 * (1 + 2 + 4)]);
    for (const resource of [code, region]) resource.release();
  },

  "spawned threads start, sleep and wake while the caller never yields": (engine) => {
    if (!engine.threads) return;
    const { region, cells } = sharedCells(engine, 3);
    const [GATE, ARRIVED, LEFT] = [0, 1, 2];
    const sleeper = load(engine, (k) => {
      const [base] = k.parameters;
      k.atomic("add", at(base, ARRIVED * 4), 1);
      const gate = k.counter(0);
      k.while(is.eq(gate, 0), () => {
        k.emit({ kind: "wait", address: at(base, GATE * 4), expected: 0, milliseconds: 60_000 });
        k.set(gate, k.atomicLoad(at(base, GATE * 4)));
      });
      k.atomic("add", at(base, LEFT * 4), gate);
    });
    const opener = load(engine, (k) => {
      const gate = at(k.parameters[0], GATE * 4);
      k.atomic("exchange", gate, 7);
      k.emit({ kind: "wake", address: gate });
    });
    const spinUntil = (cell: number, value: number, milliseconds: number) => {
      const deadline = Date.now() + milliseconds;
      while (Atomics.load(cells, cell) !== value && Date.now() < deadline);
    };

    for (let i = 0; i < 2; i++) engine.threads.spawn(sleeper, region.address);
    spinUntil(ARRIVED, 2, 30_000);
    spinUntil(LEFT, 14, 20);
    expectSame("before the wake", cells, [0, 2, 0]);
    engine.call(opener, region.address, 0, 0, 0);
    spinUntil(LEFT, 14, 30_000);
    expectSame("after the wake", cells, [7, 2, 14]);
    // The sleeper stays loaded, because nothing says when its threads have left it.
    opener.release();
  },
};
