// The shortest useful script. It is timed from outside, from its start to its end.
import { cpu, type TargetName } from "@rlx/runtime-cpu";
import { setDefaultDevice, Tensor } from "@rlx/tensor";

const [target, threads] = process.argv.slice(2);
setDefaultDevice(cpu({ target: target as TargetName, threads: Number(threads) }));

const s = Tensor.from(new Float32Array(16).fill(3));
const [first] = s.mul(s).add(1).relu().dataSync();
if (first !== 10) throw new Error(`3 * 3 + 1 gave ${first}`);
