import { describe, expect, test } from "vitest";
import type { EngineName, Variant } from "../src/engines/engine.ts";
import { difference, digestOf, type Elements } from "../src/harness/agreement.ts";
import type { Runner } from "../src/harness/engine-process.ts";
import { race } from "../src/harness/race.ts";
import { Sampler } from "../src/harness/sampling.ts";

const compare = (a: Elements, b: Elements, random = false) =>
  difference(digestOf(a, { random }), digestOf(b, { random }));

describe("agreement", () => {
  test("floats may differ by rounding, and by no more", () => {
    expect(compare(Float32Array.of(100, 0.001), Float32Array.of(100, 0))).toBeUndefined();
    expect(compare(Float32Array.of(100, 0.5), Float32Array.of(100, 0))).toBe("0.5, not 0");
    expect(compare(Float32Array.of(Number.NaN), Float32Array.of(1))).toBe("NaN, not 1");
    expect(compare(new Float32Array(2), new Float32Array(3))).toBe("2 elements, not 3");
  });

  test("integers must be equal, whatever their width", () => {
    expect(compare(BigInt64Array.of(100_000n), Int32Array.of(100_000))).toBeUndefined();
    expect(compare(BigInt64Array.of(100_001n), Int32Array.of(100_000))).toBe("100001, not 100000");
  });

  test("the last element of a large result counts", () => {
    expect(compare(new Int32Array(2 ** 20).fill(1, -1), new Int32Array(2 ** 20))).toBe("1, not 0");
  });

  test("random results are compared by their mean and deviation", () => {
    expect(compare(Float32Array.of(0, 1), Float32Array.of(1, 0), true)).toBeUndefined();
    expect(compare(Float32Array.of(0.5, 0.5), Float32Array.of(1, 0), true)).toBe("0, not 0.5");
  });
});

test("a sample is the time of one call, however short, and leaves out the cold one", async () => {
  for (const cost of [1 / 64, 4]) {
    let clock = 0;
    const step = async (): Promise<Elements> => {
      clock += clock === 0 ? 8 : cost;
      return [];
    };
    expect(new Set(await new Sampler(step, () => clock).sample(20))).toEqual(new Set([cost]));
  }
});

describe("a race", () => {
  const pace = { rounds: 3, milliseconds: 3 };

  /** Gives `result`, and reports the next of `times` in each round. */
  function fake(engine: EngineName, result: number, times = [1, 1, 1, 1], turns: string[] = []): Runner {
    const variant: Variant = engine === "wasm" || engine === "avx2" ? "eager view" : "peer";
    return {
      engine,
      prepare: async () => ({ digests: new Map([[variant, digestOf([result], {})]]), resultBytes: 4 }),
      async sample() {
        turns.push(engine);
        return [[times.shift()!]];
      },
    };
  }

  test("takes turns, and gives the median of the rounds after the warm-up", async () => {
    const turns: string[] = [];
    const runners = [fake("tfjs", 7, [99, 3, 9, 4], turns), fake("wasm", 7, [99, 2, 1, 5], turns)];
    expect((await race("case", runners, pace)).timings).toEqual([
      { engine: "tfjs", variant: "peer", milliseconds: 4 },
      { engine: "wasm", variant: "eager view", milliseconds: 2 },
    ]);
    expect(turns.join(" ")).toBe("tfjs wasm tfjs wasm tfjs wasm tfjs wasm");
  });

  test("does not let RLX's targets outvote a peer", async () => {
    const { timings, absences } = await race("case", [fake("avx2", 8), fake("wasm", 8), fake("tfjs", 7)], pace);
    expect(timings.map(({ engine }) => engine)).toEqual(["tfjs"]);
    expect(absences.map(({ kind }) => kind)).toEqual(["differs", "differs"]);
  });

  test("goes on without a peer that is wrong, fails or lacks the op", async () => {
    const lacking = { ...fake("jax-js", 7), prepare: async () => undefined };
    const failing = { ...fake("ort-web", 7), sample: () => Promise.reject(new Error("out of memory")) };
    const { timings, absences } = await race("case", [fake("tfjs", 8), lacking, failing, fake("wasm", 7)], pace);
    expect(timings.map(({ engine }) => engine)).toEqual(["wasm"]);
    expect(Object.fromEntries(absences.map(({ engine, kind }) => [engine, kind]))).toEqual({
      "jax-js": "missing",
      "ort-web": "failed",
      tfjs: "differs",
    });
  });
});
