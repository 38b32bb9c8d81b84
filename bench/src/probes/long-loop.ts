// Prints the most memory that a synchronous loop holds, when each step makes and reads a 4 MB tensor and frees nothing.
import { cpu, type TargetName } from "@rlx/runtime-cpu";
import { setDefaultDevice, Tensor } from "@rlx/tensor";

const STEPS = 5000;

const [target, threads] = process.argv.slice(2);
setDefaultDevice(cpu({ target: target as TargetName, threads: Number(threads) }));

const ones = Tensor.from(new Float32Array(2 ** 20).fill(1));
let peak = 0;
for (let step = 0; step < STEPS; step++) {
  const last = ones.add(step).dataSync().at(-1);
  if (last !== step + 1) throw new Error(`1 + ${step} gave ${last}`);
  peak = Math.max(peak, process.memoryUsage.rss());
}
console.log(peak);
