import { describe, expect, test } from "vitest";
import { at, is } from "../src/vector/assembler.ts";
import type { Builder } from "../src/vector/builder.ts";
import { times } from "./vector/harness.ts";
import { census, innermostLoops, type Line, listing, TARGETS } from "./x64/disassembly.ts";
import { everyInstruction } from "./x64/every-instruction.ts";
import { matmulKernel, TILE_ROWS } from "./x64/matmul-kernel.ts";
import { MEMORY_CELLS, RandomProgram } from "./x64/random-programs.ts";

const BASE_FEATURES = [
  "INTEL8086",
  "INTEL186",
  "INTEL386",
  "INTEL486",
  "X64",
  "CMOV",
  "MULTIBYTENOP",
  "PAUSE",
  "SSE",
  "SYSCALL",
];
const AVX2_FEATURES = [...BASE_FEATURES, "AVX", "AVX2", "FMA", "F16C", "BMI2"];
const FEATURES = {
  avx2: AVX2_FEATURES,
  avx512: [...AVX2_FEATURES, "AVX512F", "AVX512DQ", "AVX512BW", "AVX512VL"],
};

const texts = (lines: readonly Line[]): string[] => lines.map(({ text }) => text);
const usesStack = ({ text }: Line): boolean => text.includes("rsp");

describe.each(TARGETS)("%s", (name) => {
  const avx512 = name === "avx512";
  const loopOf = (build: (k: Builder) => void): Line[] => innermostLoops(listing(name, build))[0]!;
  /** The instructions of a loop over the first two parameters, without its counting. */
  const bodyOf = (body: (k: Builder) => void): Line[] =>
    loopOf((k) => k.repeat(k.parameters[2], () => body(k))).slice(0, -2);
  const mnemonicsOf = (body: (k: Builder) => void): string[] => bodyOf(body).map(({ mnemonic }) => mnemonic);

  test("code is valid, keeps to the target's features, and jumps only to instructions", () => {
    const randomPrograms = times(25, (seed) => (k: Builder) => {
      new RandomProgram(k, seed, new Int32Array(MEMORY_CELLS), 0).write();
    });
    for (const build of [everyInstruction, ...randomPrograms]) {
      const lines = listing(name, build);
      const offsets = new Set(lines.map(({ offset }) => offset));
      const isWrong = ({ text, features, target }: Line): boolean =>
        text === "(bad)" ||
        features.some((feature) => !FEATURES[name].includes(feature)) ||
        (target !== undefined && !offsets.has(target));
      expect(lines.filter(isWrong)).toEqual([]);
    }
  });

  test.each([1, 4])("a matmul tile's loop, unrolled %i times, is loads, broadcasts and FMAs in place", (unroll) => {
    const vectors = avx512 ? 4 : 2;
    const loop = loopOf((k) => matmulKernel(k, vectors, unroll));
    expect(census(loop)).toEqual({
      vmovups: vectors * unroll,
      vbroadcastss: TILE_ROWS * unroll,
      vfmadd231ps: TILE_ROWS * vectors * unroll,
      add: unroll + 2,
      jg: 1,
    });
    expect(loop.filter(usesStack)).toEqual([]);
    for (const { text } of loop.filter(({ mnemonic }) => mnemonic === "vmovups")) expect(text).toMatch(/^\w+ \w+, \[/);
    expect(loop[0]!.offset % 32).toBe(0);
  });

  test("two hot loops in a row each get the registers that they need", () => {
    const lines = listing(name, (k) => {
      const [args, count] = k.parameters;
      const groups = times(2, (group) => ({
        pointers: times(11, (i) => k.loadWord(at(args, 8 * (group * 11 + i)))),
        sums: times(k.target.registers - 2, () => k.variable(k.constant("f32", 0))),
      }));
      k.repeat(count, () => {
        for (const { pointers, sums } of groups) {
          k.range(0, count, 64, (i) => {
            for (const [j, sum] of sums.entries()) k.assign(sum, k.add(k.load("f32", at(pointers[j % 11]!, i)), sum));
          });
        }
      });
      for (const sum of groups.flatMap(({ sums }) => sums)) k.store(args, sum);
    });
    const expected = { vaddps: avx512 ? 30 : 14, add: 1, cmp: 1, jl: 1 };
    expect(innermostLoops(lines).map(census)).toEqual([expected, expected]);
    expect(innermostLoops(lines).flat().filter(usesStack)).toEqual([]);
  });

  test("a rare arm keeps its spills to itself", () => {
    const loop = loopOf((k) => {
      const [data, count] = k.parameters;
      const sums = times(8, () => k.variable(k.constant("f32", 0)));
      k.range(0, count, 64, (i) => {
        for (const sum of sums) k.assign(sum, k.add(sum, k.load("f32", at(data, i))));
        k.if(is.eq(i, 640), () => {
          const many = times(50, (j) => k.mul(sums[j % 8]!, j + 2));
          k.assign(
            sums[0]!,
            many.reduceRight((a, b) => k.add(a, b)),
          );
        });
      });
      for (const sum of sums) k.store(data, sum);
    });
    const skip = loop.find(({ mnemonic }) => mnemonic === "jne")!;
    const usual = loop.filter(({ offset }) => offset <= skip.offset || offset >= skip.target!);
    expect(census(usual)).toEqual({ vaddps: 8, cmp: 2, jne: 1, add: 1, jl: 1 });
    expect(loop.some(usesStack)).toBe(true);
  });

  test("a polynomial takes its constants from memory and needs no moves", () => {
    const body = bodyOf((k) => {
      const x = k.load("f32", k.parameters[0]);
      const horner = [3, 4, 5].reduce((sum, coefficient) => k.multiplyAdd(sum, x, coefficient), k.mul(x, 2));
      k.store(k.parameters[1], horner);
    });
    expect(census(body)).toEqual({ vmovups: 2, vmulps: 1, vfmadd213ps: 3 });
    expect(texts(body).filter((text) => /\[\d+\]$/.test(text))).toHaveLength(4);
  });

  test("a load folds into its one reader, but not across a store", () => {
    const sum = (storeBetween: boolean) => (k: Builder) => {
      const [a, b] = k.parameters;
      const [x, y] = [k.load("f32", a), k.load("f32", b)];
      if (storeBetween) k.storeWord(a, b);
      k.store(a, k.sub(x, y));
    };
    expect(mnemonicsOf(sum(false))).toEqual(["vmovups", "vsubps", "vmovups"]);
    expect(mnemonicsOf(sum(true))).toEqual(["vmovups", "vmovups", "mov", "vsubps", "vmovups"]);
  });

  test("halves convert on their way from and to memory", () => {
    const layout = { element: { bytes: 2, signed: false } } as const;
    const mnemonics = mnemonicsOf((k) => {
      const x = k.lanewise("fromHalf", "f32", [k.load("i32", k.parameters[0], layout)]);
      k.store(k.parameters[1], k.lanewise("toHalf", "i32", [k.add(x, x)]), layout);
    });
    expect(mnemonics).toEqual(["vcvtph2ps", "vaddps", "vcvtps2ph"]);
  });

  test("a comparison and its select are two instructions", () => {
    const mnemonics = mnemonicsOf((k) => {
      const x = k.load("f32", k.parameters[0]);
      k.store(k.parameters[1], k.select(k.compare("lt", 1, x), 2, x));
    });
    expect(mnemonics).toEqual(["vmovups", "vcmpgt_oqps", avx512 ? "vblendmps" : "vblendvps", "vmovups"]);
  });

  test("unused results cost nothing, even variables that feed only themselves", () => {
    const mnemonics = mnemonicsOf((k) => {
      const unused = k.variable(k.load("f32", k.parameters[0]));
      k.assign(unused, k.add(unused, k.splat(k.loadWord(k.parameters[1]))));
      k.atomicLoad(k.parameters[0]);
    });
    expect(mnemonics).toEqual(["movsxd"]);
  });

  test("a large frame touches each of its pages in turn", () => {
    const lines = listing(name, (k) => {
      const vectors = times(600, (i) => k.splat(k.plus(k.parameters[1], i)));
      k.store(
        k.parameters[0],
        vectors.reduceRight((a, b) => k.add(a, b)),
      );
    });
    const prologue = texts(lines.slice(lines.findIndex(({ mnemonic }) => mnemonic === "ret")));
    const steps = prologue.flatMap((text, i) => (text.startsWith("sub rsp") ? [[Number(text.slice(9)), i]] : []));
    expect(steps.length).toBeGreaterThan(3);
    for (const [bytes, i] of steps) {
      expect(bytes).toBeLessThan(4096);
      expect(prologue[i! + 1]).toMatch(/^(cmp \[rsp\], 0|and rsp, -64)$/);
    }
    expect(texts(lines).join("; ")).toContain("vzeroupper; ret");
  });
});
