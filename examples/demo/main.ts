// Compiles a transformer block, shows its plan, and times it on each target that this machine can run.

import type { HostTensor } from "@rlx/ir";
import { availableTargets, compile, cpu, type TargetName } from "@rlx/runtime-cpu";
import { graph, shape, Tensor } from "@rlx/tensor";
import { type Block, transformerBlock } from "../transformer.ts";
import { type Measurement, showHeading, showNotes, showPlan, showSpeeds } from "./display.ts";

const [BATCH, LENGTH, WIDTH, HEADS] = [4, 128, 256, 4];

/** Six weights of 12 · width² elements in all, and attention to half the positions on average. */
const FLOPS = BATCH * LENGTH * WIDTH * (24 * WIDTH + 2 * LENGTH);

const MILLISECONDS_PER_TARGET = 500;

const WEIGHT_SHAPES: Record<keyof Block, number[]> = {
  norm1: [WIDTH],
  qkv: [3 * WIDTH, WIDTH],
  out: [WIDTH, WIDTH],
  norm2: [WIDTH],
  up: [4 * WIDTH, WIDTH],
  down: [WIDTH, 4 * WIDTH],
};

// Inside `graph`, tensor code records its ops instead of running them.
const blockGraph = graph("block", (scope) => {
  const layer = (name: keyof Block) => ({ weight: scope.param(name, shape(WEIGHT_SHAPES[name])) });
  const x = scope.input("x", shape([BATCH, LENGTH, WIDTH]));
  const attention = { norm1: layer("norm1"), qkv: layer("qkv"), out: layer("out") };
  const feedForward = { norm2: layer("norm2"), up: layer("up"), down: layer("down") };
  return transformerBlock(x, { ...attention, ...feedForward }, HEADS);
});

function random(dims: number[], seed: number, mean: number, deviation: number): HostTensor {
  return { dtype: "f32", shape: dims, data: Tensor.randnStd(dims, seed, mean, deviation).dataSync() };
}

const inputs = { x: random([BATCH, LENGTH, WIDTH], 0, 0, 1) };
const weights = Object.entries(WEIGHT_SHAPES).map(([name, dims], i) => {
  const isGain = dims.length === 1;
  return { name, tensor: random(dims, i + 1, isGain ? 1 : 0, 0.02) };
});

function measure(target: TargetName): Measurement {
  const start = performance.now();
  const model = compile(blockGraph, cpu({ target }));
  for (const { name, tensor } of weights) model.setParam(name, tensor);
  const [output] = model.runSync(inputs);
  const firstMilliseconds = performance.now() - start;

  const times: number[] = [];
  const end = performance.now() + MILLISECONDS_PER_TARGET;
  do {
    const before = performance.now();
    model.runSync(inputs);
    times.push(performance.now() - before);
  } while (performance.now() < end);
  const milliseconds = times.sort((a, b) => a - b)[times.length >> 1]!;

  return { target, firstMilliseconds, milliseconds, flops: FLOPS, output: Tensor.from(output!.data) };
}

const device = cpu();

showHeading("A transformer block", `batch ${BATCH}, length ${LENGTH}, width ${WIDTH}, ${HEADS} heads`);
showPlan(compile(blockGraph, device).plan);

showHeading("Its speed", `Node ${process.versions.node}, threads: ${device.info.threads}`);
showSpeeds(availableTargets().map(measure));

// The default device says why each faster target is off. What Wasm itself lacks is in the notes of its own device.
const wasmNotes = cpu({ target: "wasm" }).info.notes;
showNotes([
  ...device.info.notes.filter((note) => note.startsWith("avx")),
  ...wasmNotes.filter((note) => !note.startsWith("avx")).map((note) => `on wasm, ${note}`),
]);
