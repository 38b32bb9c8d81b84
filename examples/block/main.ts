// Compiles a transformer block, shows its plan, and times it on each target that this machine can run.

import type { HostTensor } from "@rlx/ir";
import { availableTargets, compile, cpu, type TargetName } from "@rlx/runtime-cpu";
import { graph, mapTree, shape, Tensor, treeEntries } from "@rlx/tensor";
import { showHeading } from "../heading.ts";
import { transformerBlock } from "../transformer.ts";
import { type Measurement, showNotes, showPlan, showSpeeds } from "./display.ts";

const [BATCH, LENGTH, WIDTH, HEADS] = [4, 128, 256, 4];

/** Six weights of 12 · width² elements in all, and attention to half the positions on average. */
const FLOPS = BATCH * LENGTH * WIDTH * (24 * WIDTH + 2 * LENGTH);

const MILLISECONDS_PER_TARGET = 500;

const block = transformerBlock(WIDTH, HEADS);
const params = block.init(0);

// Inside `graph`, tensor code records its ops instead of running them.
const blockGraph = graph("block", (scope) => {
  const x = scope.input("x", shape([BATCH, LENGTH, WIDTH]));
  const declared = mapTree(params, (param, name) => scope.param(name, shape(param.shape)));
  return block.apply(declared, x);
});

const onHost = (tensor: Tensor): HostTensor => ({ dtype: tensor.dtype, shape: tensor.shape, data: tensor.dataSync() });

const inputs = { x: onHost(Tensor.randn([BATCH, LENGTH, WIDTH], 0)) };
const weights = treeEntries(params).map(([name, param]) => ({ name, tensor: onHost(param) }));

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
