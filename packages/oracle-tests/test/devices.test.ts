import { reference } from "@rlx/runtime";
import { availableTargets, cpu } from "@rlx/runtime-cpu";
import { describeDevice } from "../src/index.ts";
import { likeAGpu } from "./altered-devices.ts";

const RANDOM_GRAPHS = 100;

// The reference is the judge of the random graphs, so a few of them only show that the judging itself runs.
describeDevice("reference", reference, { randomGraphs: 5 });

for (const [i, target] of availableTargets().entries()) {
  describeDevice(target, () => cpu({ target, threads: 2 }), { randomGraphs: RANDOM_GRAPHS, seed: i * RANDOM_GRAPHS });
}

describeDevice("a CPU with the limits of a GPU", async () => likeAGpu(cpu()), { randomGraphs: 20 });
