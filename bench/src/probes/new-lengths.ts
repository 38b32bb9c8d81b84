// Prints the milliseconds of two passes of a text model over 50 lengths. The first meets each length for the first time.
import { loadOnnx } from "@rlx/onnx";
import { cpu, type TargetName } from "@rlx/runtime-cpu";
import { Tensor } from "@rlx/tensor";

const [target, threads, file] = process.argv.slice(2);
const device = cpu({ target: target as TargetName, threads: Number(threads) });
const model = await loadOnnx(file!, { device });

function inputsOf(length: number): Record<string, Tensor> {
  const ones = Tensor.from(new BigInt64Array(length).fill(1n), [1, length]);
  return Object.fromEntries(model.inputs.map(({ name }) => [name, ones]));
}

async function pass(lengths: readonly number[]): Promise<number> {
  const start = performance.now();
  for (const length of lengths) await model.run(inputsOf(length));
  return performance.now() - start;
}

await pass([128]);
const lengths = Array.from({ length: 50 }, (_, i) => 9 + 4 * ((i * 17) % 50));
console.log(JSON.stringify([await pass(lengths), await pass(lengths)]));
