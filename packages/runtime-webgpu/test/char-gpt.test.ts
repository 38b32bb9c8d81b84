import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Device } from "@rlx/runtime";
import { cpu } from "@rlx/runtime-cpu";
import { setDefaultDevice, type Tensor } from "@rlx/tensor";
import { expect, test } from "vitest";
import { loadCheckpoint } from "../../../examples/char-gpt/checkpoint.ts";
import { Gpt } from "../../../examples/char-gpt/gpt.ts";
import type { Sizes } from "../../../examples/char-gpt/model.ts";
import { RECIPE, Trainer, windowSampler } from "../../../examples/char-gpt/training.ts";
import { webgpu } from "../src/node.ts";
import { describeOnGpu, sharedDevice } from "./adapter.ts";

const data = process.env.RLX_TEST_DATA;

const SMALL = { vocabulary: 65, width: 32, heads: 2, layers: 1, context: 16 };

/** The recipe's own model and the long run are slow on a software adapter, so they wait to be asked for. */
const isFull = Boolean(process.env.RLX_WEBGPU_FULL);

/** A function that takes one step at the peak rate, and returns its loss. */
function training(device: Device, sizes: Sizes): (step: number) => Tensor {
  setDefaultDevice(device);
  const text = Array.from({ length: 5000 }, (_, i) => (i * i + (i >> 3)) % 13);
  const [trainer, windowsAt] = [new Trainer(sizes), windowSampler(text, sizes.context, 0)];
  return (step) => trainer.step(windowsAt(step), RECIPE.warmupSteps);
}

async function losses(device: Device): Promise<number[]> {
  const stepAt = training(device, isFull ? RECIPE.sizes : SMALL);
  const steps = Array.from({ length: 20 }, (_, step) => stepAt(step));
  return Promise.all(steps.map(async (loss) => Number(await loss.itemAsync())));
}

describeOnGpu("the character GPT", () => {
  const device = sharedDevice(() => webgpu());

  test.skipIf(!data)("the logits are PyTorch's", async () => {
    setDefaultDevice(device());
    const folder = join(data!, "char-gpt");
    const { prompt, lastLogits } = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
    const { sizes, weights, alphabet } = await loadCheckpoint(folder);
    const logits = await new Gpt(sizes, weights).nextLogits(alphabet.encode(prompt)).data();
    expect([...logits]).toEqual(lastLogits.map((logit: number) => expect.closeTo(logit, 4)));
  });

  test("20 training steps have the CPU's losses", { timeout: 1_800_000 }, async () => {
    const expected = await losses(cpu());
    expect(expected.at(-1)).toBeLessThan(expected[0] - 0.3);
    expect(await losses(device())).toEqual(expected.map((loss) => expect.closeTo(loss, 4)));
  });

  test.runIf(isFull)("live bytes stay bounded over 1,000 steps", { timeout: 600_000 }, async () => {
    const stepAt = training(device(), { ...SMALL, context: 4 });
    const start = device().statistics.liveBytes;
    let most = 0;
    for (let step = 0; step < 1000; step++) {
      await stepAt(step).data();
      most = Math.max(most, device().statistics.liveBytes - start);
    }
    // Keeping each step's weights and moments would take over 150 MB.
    expect(most).toBeLessThan(16e6);
  });
});
