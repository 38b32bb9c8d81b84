import { encodeSafetensors, loadSafetensors, unflatten } from "@rlx/io";
import { availableTargets, cpu } from "@rlx/runtime-cpu";
import { compute, jit, setDefaultDevice, Tensor, treeLeaves, valueAndGrad } from "@rlx/tensor";
import { describe, expect, test, vi } from "vitest";
import * as nn from "../src/index.ts";

const model = nn.sequential([nn.linear(8, 16), nn.batchNorm(16), nn.relu(), nn.dropout(0.1), nn.linear(16, 8)]);
const learningRate = nn.warmup(3, nn.cosineSchedule({ start: 0.03, steps: 100 }));

const OPTIMIZERS = {
  sgd: nn.sgd({ learningRate, momentum: 0.9, nesterov: true }),
  adam: nn.adam({ learningRate, weightDecay: 0.01 }),
  adamW: nn.adamW({ learningRate }),
  lion: nn.lion({ learningRate }),
  muon: nn.muon({ learningRate }),
};

/** Learns which of eight inputs is the greatest. */
function trainer(optimizer) {
  const traced = vi.fn(({ params, statistics, state }, seed: Tensor) => {
    const x = Tensor.randn([64, 8], nn.foldSeed(7, state.step));
    const lossOf = (params) => {
      const [logits, next] = model.apply(params, x, { training: true, seed, state: statistics });
      return [nn.crossEntropy(logits, x.argmax(1)), next];
    };
    const [[loss, nextStatistics], gradients] = valueAndGrad(lossOf, { hasAux: true })(params);
    const [nextParams, nextState] = optimizer.update(params, nn.clipByGlobalNorm(gradients, 1), state);
    return { params: nextParams, statistics: nextStatistics, state: nextState, loss };
  });
  const step = jit(traced);
  const params = model.init(0);
  function train({ epoch, ...run }, steps: number) {
    for (let i = epoch; i < epoch + steps; i++) run = step(run, Tensor.from(i, [], "i32"));
    return { ...run, epoch: epoch + steps };
  }
  const start = {
    params,
    statistics: model.initState(),
    state: optimizer.init(params),
    loss: Tensor.from(0),
    epoch: 0,
  };
  return { train, traced, start: compute(start) };
}

describe.each(availableTargets())("on %s", (target) => {
  const device = cpu({ target });

  test("a step is one plan, and a new rate or seed traces and compiles nothing", () => {
    setDefaultDevice(device);
    const { train, traced, start } = trainer(OPTIMIZERS.adamW);
    const prepare = vi.spyOn(device, "prepare");
    train(start, 20);
    expect([traced.mock.calls.length, prepare.mock.calls.length]).toEqual([1, 1]);
    prepare.mockRestore();
  });

  test.each(Object.keys(OPTIMIZERS))("%s learns, and a resumed run continues bit for bit", async (name) => {
    setDefaultDevice(device);
    const { train, start } = trainer(OPTIMIZERS[name]);
    const whole = train(start, 80);
    expect(whole.loss.item()).toBeLessThan(0.6 * train(start, 1).loss.item());

    const checkpoint = await encodeSafetensors(train(start, 30));
    const resumed = trainer(OPTIMIZERS[name]).train(unflatten(await loadSafetensors(checkpoint)), 50);
    expect(await encodeSafetensors(resumed)).toEqual(await encodeSafetensors(whole));
  });
});

test.each(["sgd", "adam", "adamW", "lion"])("%s updates a parameter and its moments in one kernel", (name) => {
  const optimizer = OPTIMIZERS[name];
  const params = model.init(0);
  const loss = (own, x) => model.apply(own, x, { state: model.initState() })[0].square().sum();
  const update = jit((own, state, x) =>
    optimizer.update(own, nn.clipByGlobalNorm(valueAndGrad(loss)(own, x)[1], 1), state),
  );
  const kernels = String(update.plan(params, optimizer.init(params), Tensor.ones([4, 8]))).split("\n");
  const withArrayResults = kernels.filter((kernel) => /out\d+: f32\[\d/.test(kernel));
  expect(withArrayResults).toHaveLength(treeLeaves(params).length);
});

test("a recurrent layer's plan does not grow with the length", () => {
  const layer = nn.lstm(3, 4);
  const apply = jit((params, x: Tensor) => layer.apply(params, x));
  const lines = (length: number) => String(apply.plan(layer.init(0), Tensor.ones([2, length, 3]))).split("\n").length;
  expect(lines(500)).toBe(lines(5));
});
