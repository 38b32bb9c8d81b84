import { join } from "node:path";
import { cpu } from "@rlx/runtime-cpu";
import { jit, Tensor } from "@rlx/tensor";
import { describe, expect, test } from "vitest";
import { loadOnnx } from "../src/index.ts";
import { floats, i64, integers } from "./build.ts";
import { expectSameOutputs, onnxRuntime } from "./oracle.ts";

const data = process.env.RLX_TEST_DATA;

describe.skipIf(!data).each([undefined, "wasm"])("on cpu({ target: %s })", (target) => {
  async function open(name) {
    const path = join(data, "onnx-models", `${name}.onnx`);
    return [await loadOnnx(path, { device: cpu({ target }) }), await onnxRuntime(path)];
  }

  test("Silero VAD streams as in ONNX Runtime, at both sample rates", async () => {
    const [own, other] = await open("silero_vad");
    for (const [rate, samples, batch] of [
      [16000, 576, 1],
      [8000, 288, 1],
      [16000, 576, 3],
    ]) {
      let [state, otherState] = [Tensor.zeros([2, batch, 128]), Tensor.zeros([2, batch, 128])];
      for (let chunk = 0; chunk < 12; chunk++) {
        const tone = Tensor.arange(samples)
          .add(chunk * samples)
          .mul((2 * Math.PI * 180) / rate)
          .sin();
        const inputs = { input: floats(batch, samples).mul(0.02).add(tone.mul(0.3)), sr: i64(rate) };
        const [actual, expected] = [await own.run({ ...inputs, state }), await other({ ...inputs, state: otherState })];
        await expectSameOutputs(actual, expected, 1e-4);
        [state, otherState] = [actual.stateN, expected.stateN];
      }
    }
  });

  test("Silero VAD can be traced, given its sample rate", async () => {
    const [own, other] = await open("silero_vad");
    const [sr, inputs] = [i64(16000), { input: floats(1, 576).mul(0.1), state: floats(2, 1, 128).mul(0.1) }];
    await expectSameOutputs(
      jit((given) => own.apply(own.params, { ...given, sr }))(inputs),
      await other({ ...inputs, sr }),
      1e-4,
    );
  });

  test("Magika agrees with ONNX Runtime, in one graph for every batch", async () => {
    const [own, other] = await open("magika");
    for (const batch of [1, 3]) {
      const inputs = { bytes: integers([batch, 2048], 0, 257, "i32") };
      await expectSameOutputs(await own.run(inputs), await other(inputs));
      expect((await own.stages(inputs)).map(({ graph }) => graph === own.graph)).toEqual([true]);
    }
  });
});
