import { byteSize, shape } from "@rlx/ir";
import { adamW, clipByGlobalNorm } from "@rlx/nn";
import type { Device } from "@rlx/runtime";
import { compile, cpu, type TargetName } from "@rlx/runtime-cpu";
import * as rlx from "@rlx/tensor";
import { type Case, type Form, LEARNING_RATE } from "../case.ts";
import { byName, type Operand } from "../harness/operands.ts";
import type { Engine, Prepared, Reading, Step, Variant } from "./engine.ts";

type Tensors = Record<string, rlx.Tensor>;
type Readings = Record<Reading, Step>;

export function openRlx(target: TargetName, threads: number): Engine {
  const device = cpu({ target, threads });
  rlx.setDefaultDevice(device);

  return async (benchmark, operands) => {
    const tensors = byName(operands, ({ data, shape, dtype }) => rlx.Tensor.from(data, shape, dtype));
    if (benchmark.file) return imported(benchmark.file, tensors);
    const forms: Record<Exclude<Form, "onnx">, () => Readings> = {
      eager: () => readingsOf(() => benchmark.rlx!(tensors, rlx)),
      jit: () => (benchmark.training ? trained : jitted)(benchmark, operands, tensors),
      compile: () => compiled(benchmark, operands, device),
    };
    const steps = new Map<Variant, Step>();
    for (const form of benchmark.forms ?? ["eager"]) {
      const { view, dataSync } = forms[form as keyof typeof forms]();
      steps.set(`${form} view`, view).set(`${form} dataSync`, dataSync);
    }
    const { size, dtype } = benchmark.rlx!(tensors, rlx);
    return { steps, resultBytes: size * byteSize(dtype), release: () => device.close() };
  };
}

async function imported(file: string, inputs: Tensors): Promise<Prepared> {
  const model = await (await import("@rlx/onnx")).loadOnnx(file);
  const view: Step = async () => (await model.run(inputs))[model.outputs[0]!.name]!.view();
  return { steps: new Map([["onnx view", view]]) };
}

function readingsOf(compute: () => rlx.Tensor): Readings {
  return { view: () => compute().view(), dataSync: () => compute().dataSync() };
}

const runTime = (operands: readonly Operand[]): Operand[] => operands.filter(({ constant }) => !constant);

function jitted(benchmark: Case, operands: readonly Operand[], tensors: Tensors): Readings {
  const run = rlx.jit((inputs: Tensors) => benchmark.rlx!({ ...tensors, ...inputs }, rlx));
  const inputs = byName(runTime(operands), ({ name }) => tensors[name]!);
  return readingsOf(() => run(inputs));
}

/** Each reading trains a copy of its own, so that both give the same losses. */
function trained({ rlx: loss, training }: Case, operands: readonly Operand[], tensors: Tensors): Readings {
  const { weightDecay = 0, clip } = training!;
  const optimizer = adamW({ learningRate: LEARNING_RATE, weightDecay });
  const pick = (isTrained: boolean): Tensors =>
    byName(
      operands.filter(({ trained = false }) => trained === isTrained),
      ({ name }) => tensors[name]!,
    );
  const step = rlx.jit(
    (params: Tensors, state: ReturnType<typeof optimizer.init<Tensors>>, batch: Tensors) => {
      const [value, gradients] = rlx.valueAndGrad((own: Tensors) => loss!({ ...batch, ...own }, rlx))(params);
      return [value, ...optimizer.update(params, clip ? clipByGlobalNorm(gradients, clip) : gradients, state)] as const;
    },
    { donate: [0, 1] },
  );
  const trainer = (): (() => rlx.Tensor) => {
    const batch = pick(false);
    let params = rlx.mapTree(pick(true), (param) => rlx.Tensor.from(param.dataSync(), param.shape));
    let state = optimizer.init(params);
    return () => {
      let value: rlx.Tensor;
      [value, params, state] = step(params, state, batch);
      return value;
    };
  };
  return { view: readingsOf(trainer()).view, dataSync: readingsOf(trainer()).dataSync };
}

/** A model's results are the caller's own with no copy, so its readings differ only in whether they wait. */
function compiled(benchmark: Case, operands: readonly Operand[], device: Device): Readings {
  const graph = rlx.graph(benchmark.family, (scope) => {
    const declare = (operand: Operand): rlx.Tensor =>
      scope[operand.constant ? "param" : "input"](operand.name, shape(operand.shape, operand.dtype));
    return benchmark.rlx!(byName(operands, declare), rlx);
  });
  const model = compile(graph, device);
  for (const operand of operands) if (operand.constant) model.setParam(operand.name, operand);
  const inputs = byName(runTime(operands), (operand) => operand);
  return {
    view: async () => (await model.run(inputs))[0]!.data,
    dataSync: () => model.runSync(inputs)[0]!.data,
  };
}
