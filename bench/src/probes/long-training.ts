// Prints the resident memory along 10,000 training steps in a synchronous loop that frees nothing and reads no loss.
import { adam } from "@rlx/nn";
import { cpu, type TargetName } from "@rlx/runtime-cpu";
import { jit, setDefaultDevice, Tensor, valueAndGrad } from "@rlx/tensor";

const [STEPS, SAMPLES] = [10_000, 10];

const [target, threads] = process.argv.slice(2);
setDefaultDevice(cpu({ target: target as TargetName, threads: Number(threads) }));

let params = { hidden: Tensor.randnStd([256, 256], 1, 0, 0.05), out: Tensor.randnStd([256, 10], 2, 0, 0.05) };
const optimizer = adam();
let state = optimizer.init(params);
const step = jit((own: typeof params, moments: typeof state, x: Tensor, labels: Tensor) => {
  const loss = ({ hidden, out }: typeof params) => x.matmul(hidden).relu().matmul(out).crossEntropy(labels).mean();
  return optimizer.update(own, valueAndGrad(loss)(own)[1], moments);
});

const peaks = new Array<number>(SAMPLES).fill(0);
for (let done = 0; done < STEPS; done++) {
  [params, state] = step(params, state, Tensor.randn([32, 256], done), Tensor.randInt([32], done, 0, 10));
  const sample = Math.floor((done * SAMPLES) / STEPS);
  peaks[sample] = Math.max(peaks[sample]!, process.memoryUsage.rss());
}
console.log(JSON.stringify(peaks));
