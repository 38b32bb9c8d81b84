import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Device } from "@rlx/runtime";
import { cpu } from "@rlx/runtime-cpu";
import { setDefaultDevice, type Tensor } from "@rlx/tensor";
import { expect, test } from "vitest";
import { loadCheckpoint } from "../../../examples/char-gpt/checkpoint.ts";
import { Gpt } from "../../../examples/char-gpt/gpt.ts";
import { RECIPE, Trainer, windowSampler } from "../../../examples/char-gpt/training.ts";
import { webgpu } from "../src/node.ts";
import { describeOnGpu, sharedDevice } from "./adapter.ts";

const data = process.env.RLX_TEST_DATA;

/** The recipe's own model takes minutes on a software adapter, so it is only trained when asked for. */
const sizes = process.env.RLX_WEBGPU_FULL
  ? RECIPE.sizes
  : { vocabulary: 65, width: 32, heads: 2, layers: 1, context: 16 };

async function losses(device: Device): Promise<number[]> {
  setDefaultDevice(device);
  const text = Array.from({ length: 5000 }, (_, i) => (i * i + (i >> 3)) % 13);
  const [trainer, windowsAt] = [new Trainer(sizes), windowSampler(text, sizes.context, 0)];
  const steps: Tensor[] = Array.from({ length: 20 }, (_, step) => trainer.step(windowsAt(step), 100));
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
});
