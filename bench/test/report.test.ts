import type { TargetName } from "@rlx/runtime-cpu";
import { expect, test } from "vitest";
import { define, f32, titleOf } from "../src/case.ts";
import type { Timing } from "../src/harness/race.ts";
import { parseOptions, UsageError } from "../src/options.ts";
import { speedGoals } from "../src/report/goals.ts";
import { lossesOf, type Row, rowsOf } from "../src/report/rows.ts";
import { casesOf, SUITES, type SuiteName } from "../src/suites/index.ts";

/** The peers take 4, 20, 80 and 40 ms for 1 MFLOP and 8 KB. */
function row(family: string, target: TargetName, view: number, dataSync: number): Row {
  const benchmark = define({ family, name: "", inputs: { x: f32(1000) }, flops: 1e6, rlx: ({ x }) => x });
  const timings: Timing[] = [
    { engine: "ort-node", variant: "peer", milliseconds: 4 },
    { engine: "ort-web", variant: "peer", milliseconds: 20 },
    { engine: "jax-js", variant: "peer", milliseconds: 80 },
    { engine: "tfjs", variant: "peer", milliseconds: 40 },
    { engine: target, variant: "eager view", milliseconds: view },
    { engine: target, variant: "eager dataSync", milliseconds: dataSync },
  ];
  const limits = { flopsPerSecond: 1e9, bytesPerSecond: 16e6 };
  return rowsOf(benchmark, { timings, absences: [], resultBytes: 4000 }, target, limits)[0]!;
}

test("each reading is set against the peers that read the same way", () => {
  expect(row("matmul", "avx2", 2, 5)).toMatchObject({
    runtime: { peer: "ort-node", times: 2 },
    javaScript: { peer: "tfjs", times: 8 },
    ofFma: 0.5,
    ofBandwidth: 0.25,
  });
  expect(row("matmul", "wasm", 2, 5).runtime).toEqual({ peer: "ort-web", times: 10 });
});

test("losses come worst first", () => {
  const rows = [5, 2, 16].map((view) => row("matmul", "avx2", view, view));
  expect(lossesOf(rows, "runtime").map(({ times }) => times)).toEqual([0.25, 0.8]);
});

test("a goal's mean counts each family once, and its worst case decides alone", () => {
  const rows = [row("matmul", "avx2", 1, 1), row("matmul", "avx2", 1, 1), row("softmax", "avx2", 1, 40)];
  expect(speedGoals("avx2", rows).filter(({ what }) => what.startsWith("four families"))).toMatchObject([
    { measured: "6.32x", met: true },
    { measured: "1.00x", met: false, worstCase: "softmax" },
  ]);
});

test.each(Object.keys(SUITES) as SuiteName[])("the titles of %s are unique, as workers find cases by them", (suite) => {
  const titles = casesOf({ suite, seed: 0, folders: [] }).map(titleOf);
  expect([...new Set(titles)]).toEqual(titles);
});

test("the seed decides the odd sizes", () => {
  const titles = (seed: number) => casesOf({ suite: "headline", seed, folders: [] }).map(titleOf);
  expect(titles(1)).toEqual(titles(1));
  expect(titles(1)).not.toEqual(titles(2));
});

test("options choose among what the machine offers, and refuse the rest", () => {
  const parse = (line: string) => parseOptions(line.split(" "), { targets: ["avx2", "wasm"], threads: 2 });
  expect(parse("ops --targets wasm --engines none")).toMatchObject({ targets: ["wasm"], peers: [], threads: 2 });
  for (const line of ["everything", "--targets avx512", "--threads 0", "--filter (", "--fast"]) {
    expect(() => parse(line), line).toThrow(UsageError);
  }
});
