import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stateDict } from "@rlx/nn";
import { availableTargets, cpu } from "@rlx/runtime-cpu";
import { jit, mapTree, setDefaultDevice, Tensor, valueAndGrad } from "@rlx/tensor";
import { describe, expect, onTestFinished, test } from "vitest";
import { loadCheckpoint, loadText } from "../char-gpt/checkpoint.ts";
import { Gpt } from "../char-gpt/gpt.ts";
import { gptModel, nextTokenLoss } from "../char-gpt/model.ts";
import { splitText } from "../char-gpt/training.ts";
import { runExample } from "./run-example.ts";

/** What PyTorch gives for the checkpoint. */
interface Expected {
  readonly prompt: string;
  readonly lastLogits: number[];
  readonly greedy: string;
  readonly validationLoss: number;
  readonly firstBatchLoss: number;
  readonly firstBatchGradNorms: Record<string, number>;
}

const data = process.env.RLX_TEST_DATA;
const testWithData = test.skipIf(!data);
const folder = join(data ?? "", "char-gpt");
const pytorch = (): Expected => JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));

const devices = availableTargets().flatMap((target) => [1, 2].map((threads) => ({ target, threads })));

describe.each(devices)("on $target, threads: $threads", (options) => {
  async function load() {
    setDefaultDevice(cpu(options));
    const { sizes, weights, alphabet } = await loadCheckpoint(folder);
    const validation = async () => splitText(alphabet.encode(await loadText(folder))).validation;
    return { gpt: new Gpt(sizes, weights), sizes, weights, alphabet, validation };
  }

  testWithData("the logits are PyTorch's", async () => {
    const { gpt, alphabet } = await load();
    const { prompt, lastLogits } = pytorch();
    const logits = gpt.nextLogits(alphabet.encode(prompt)).dataSync();
    expect(logits).toHaveLength(lastLogits.length);
    expect(Math.max(...lastLogits.map((logit, i) => Math.abs(logit - Number(logits[i]))))).toBeLessThan(1e-4);
  });

  testWithData("the greedy text is PyTorch's", async () => {
    const { gpt, alphabet } = await load();
    const { prompt, greedy } = pytorch();
    const ids = gpt.generate(alphabet.encode(prompt), greedy.length - prompt.length, { temperature: 0, seed: 0 });
    expect(prompt + alphabet.decode(ids)).toBe(greedy);
  });

  testWithData("the validation loss is PyTorch's", async () => {
    const { gpt, validation } = await load();
    expect(Math.abs(gpt.loss(await validation()) - pytorch().validationLoss)).toBeLessThan(1e-4);
  });

  testWithData("the first batch's loss and every gradient norm are PyTorch's", async () => {
    const { sizes, weights, validation } = await load();
    const ids = await validation();
    const windows = Array.from({ length: 12 }, (_, i) => ids.slice(64 * i, 64 * i + 65));
    const lossOf = (weights) => nextTokenLoss(gptModel(sizes), weights, Tensor.from(windows, [12, 65], "i32"));
    const [loss, gradients] = jit(valueAndGrad(lossOf))(weights);

    const { firstBatchLoss, firstBatchGradNorms } = pytorch();
    const near = (value: number) => expect.toSatisfy((actual) => Math.abs(actual / value - 1) < 1e-3);
    expect(loss.item()).toEqual(near(firstBatchLoss));
    expect(mapTree(stateDict(gradients), (gradient) => gradient.norm().item())).toEqual(
      Object.fromEntries(Object.entries(firstBatchGradNorms).map(([name, norm]) => [name, near(norm)])),
    );
  });
});

describe("the command", () => {
  testWithData("writes PyTorch's greedy text, and its speed", () => {
    const { prompt, greedy } = pytorch();
    const count = String(greedy.length - prompt.length);
    const { status, stdout, stderr } = runExample(
      "char-gpt",
      folder,
      "--greedy",
      "--prompt",
      prompt,
      "--tokens",
      count,
    );
    expect({ status, stdout }).toEqual({ status: 0, stdout: `${greedy}\n` });
    expect(stderr).toMatch(/\d+ tokens per second/);
  });

  testWithData("samples beyond its context, and the seed decides the text", () => {
    const sample = (seed: string) => runExample("char-gpt", folder, "--tokens", "100", "--seed", seed).stdout;
    const text = sample("1");
    expect(text).toHaveLength("ROMEO:\n".length + 100 + 1);
    expect(sample("1")).toBe(text);
    expect(sample("2")).not.toBe(text);
  });

  testWithData("names a character that the alphabet lacks", () => {
    const { status, stderr } = runExample("char-gpt", folder, "--prompt", "café");
    expect(status).toBe(1);
    expect(stderr).toContain('does not know the character "é"');
  });

  test("names the file that a folder lacks, or that is broken", () => {
    const scratch = mkdtempSync(join(tmpdir(), "char-gpt-"));
    onTestFinished(() => rmSync(scratch, { recursive: true }));
    const expectRefusal = (file: string): void => {
      const { status, stderr } = runExample("char-gpt", scratch);
      expect(status).toBe(1);
      expect(stderr).toContain(`char-gpt: cannot use ${file} in the folder ${scratch}`);
    };
    expectRefusal("expected.json");
    writeFileSync(join(scratch, "expected.json"), JSON.stringify({ alphabet: "ab" }));
    expectRefusal("model.safetensors");
    writeFileSync(join(scratch, "model.safetensors"), "not a checkpoint");
    expectRefusal("model.safetensors");
  });

  test("trains, and saves a folder that gives the same text and loss", () => {
    const scratch = mkdtempSync(join(tmpdir(), "char-gpt-"));
    onTestFinished(() => rmSync(scratch, { recursive: true }));
    writeFileSync(join(scratch, "tinyshakespeare.txt"), "ROMEO:\nWhat light?\n".repeat(50));
    const trained = runExample("char-gpt", scratch, "--train", "--steps", "12", "--tokens", "9", "--save", scratch);
    const loaded = runExample("char-gpt", scratch, "--loss", "--tokens", "9");
    const lossIn = ({ stderr }) => Number(/validation loss (\S+)/.exec(stderr)?.[1]);
    expect([trained.status, loaded.stdout, lossIn(loaded)]).toEqual([0, trained.stdout, lossIn(trained)]);
    expect(lossIn(trained)).toBeLessThan(0.9 * Math.log(15));
  });

  test.each([[[]], [["folder", "--tokens", "many"]], [["folder", "--unknown"]]])("shows its usage for %j", (args) => {
    const { status, stderr } = runExample("char-gpt", ...args);
    expect(status).toBe(2);
    expect(stderr).toContain("usage: pnpm char-gpt FOLDER");
  });
});
