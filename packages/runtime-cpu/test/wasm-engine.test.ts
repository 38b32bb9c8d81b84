import { OutOfMemoryError } from "@rlx/ir";
import { afterEach, describe, expect, test, vi } from "vitest";
import type { Region } from "../src/engine.ts";
import { at } from "../src/vector/assembler.ts";
import { emitModule } from "../src/wasm/emit.ts";
import { openWasmEngine, WasmEngine } from "../src/wasm/engine.ts";
import { nodeWorkers } from "../src/wasm/node-workers.ts";
import { webWorkers } from "../src/wasm/web-workers.ts";
import { vectorChecks } from "./vector/checks.ts";
import { lanesOf, load, opaque, Random, run, times } from "./vector/harness.ts";

const bytesOf = (region: Region) => new Uint8Array(region.buffer(), region.byteOffset, region.bytes);

afterEach(() => vi.unstubAllGlobals());

test("a process has one engine", () => {
  expect(openWasmEngine(nodeWorkers)).toBe(openWasmEngine(nodeWorkers));
});

test("without shared memory and relaxed SIMD, every check passes and every module is valid", async () => {
  vi.stubGlobal("SharedArrayBuffer", undefined);
  vi.spyOn(WebAssembly, "validate").mockReturnValueOnce(false);
  const engine = new WasmEngine(nodeWorkers);
  vi.unstubAllGlobals();
  expect(engine.target.fma).toBe(false);
  expect(engine.threads).toBeUndefined();
  expect(engine.whyNoThreads).toMatch(/no shared memory/);

  const loads = vi.spyOn(engine, "load");
  for (const check of Object.values(vectorChecks)) await check(engine);
  const programs = loads.mock.calls.map(([program]) => program);
  expect(programs.length).toBeGreaterThan(300);
  expect(programs.filter((program) => !WebAssembly.validate(emitModule(program, engine.features)))).toEqual([]);
});

test("the web host says what stands in the way of threads", () => {
  expect(new WasmEngine(webWorkers).whyNoThreads).toMatch(/no Worker/);
  vi.stubGlobal("Worker", class {});
  vi.stubGlobal("crossOriginIsolated", false);
  expect(new WasmEngine(webWorkers).whyNoThreads).toMatch(/cross-origin isolated/);
});

test("a program may have more registers than a function may have locals", () => {
  const output = run(openWasmEngine(nodeWorkers), new Uint8Array(4), (k, base) => {
    k.storeWord(base, k.plus(opaque(k, 0), ...Array(60_000).fill(1)));
  });
  expect(lanesOf("i32", output)[0]).toBe(60_000);
});

describe("memory", () => {
  test("regions are aligned, keep their contents as the memory grows, and join again when released", () => {
    const engine = new WasmEngine(nodeWorkers);
    const random = new Random(0);
    const lowest = engine.allocate(1);
    lowest.release();
    const held = new Map<Region, number>();
    for (let step = 0; step < 600; step++) {
      const region = engine.allocate(random.below(2 ** random.below(21)));
      expect(region.address % 64).toBe(0);
      held.set(region, step & 255);
      bytesOf(region).fill(step);
      const victim = random.pick([...held.keys()]);
      if (random.below(2) && held.delete(victim)) victim.release();
    }
    for (const [region, mark] of held) {
      expect(bytesOf(region).every((byte) => byte === mark)).toBe(true);
      region.release();
      region.release();
    }
    const whole = engine.allocate(2 ** 28);
    expect([whole.address, engine.allocate(1).address]).toEqual([lowest.address, lowest.address + 2 ** 28]);
  });

  test("code, data and pointer loops work above 2 GB, and a full memory is an error that passes", async () => {
    const engine = new WasmEngine(nodeWorkers);
    const low = engine.allocate(2 ** 31 - 2 ** 21);
    const region = engine.allocate(64);
    const inner = load(engine, (k) => {
      const [start] = k.parameters;
      k.range(start, k.plus(start, 64), 16, (place) => k.store(place, k.add(k.load("i32", at(place)), 1)));
    });
    const outer = load(engine, (k) => k.emit({ kind: "call", handle: k.parameters[1], args: k.parameters }));
    expect(Math.min(region.address, inner.handle)).toBeGreaterThan(2 ** 31);
    bytesOf(region).fill(0);
    engine.call(outer, region.address, inner.handle, 0, 0);
    await engine.threads!.call(outer, [region.address, inner.handle, 0, 0]);
    expect([...lanesOf("i32", bytesOf(region).slice())]).toEqual(times(16, () => 2));

    expect(() => engine.allocate(2 ** 31 - 2 ** 21)).toThrow(OutOfMemoryError);
    expect(() => engine.allocate(2 ** 40)).toThrow(/cannot allocate 1099511627776 bytes/);
    low.release();
    expect(engine.allocate(2 ** 30).address).toBe(low.address);
  });

  test("a partial load may end at the last byte that the memory first had", () => {
    const engine = new WasmEngine(nodeWorkers);
    const code = load(engine, (k) => {
      const [last, count] = k.parameters;
      k.store(last, k.add(k.load("f64", last, { count }), 1), { count });
    });
    const marker = engine.allocate(64);
    const region = engine.allocate(marker.buffer().byteLength - marker.address - 64);
    const last = new Float64Array(region.buffer(), region.byteOffset + region.bytes - 8, 1).fill(2);
    engine.call(code, last.byteOffset, 1, 0, 0);
    expect(last[0]).toBe(3);
  });
});
