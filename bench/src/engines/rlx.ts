import { byteSize, shape } from "@rlx/ir";
import type { Device } from "@rlx/runtime";
import { compile, cpu, type TargetName } from "@rlx/runtime-cpu";
import * as rlx from "@rlx/tensor";
import type { Case, Form } from "../case.ts";
import { byName, type Operand } from "../harness/operands.ts";
import type { Engine, Reading, Step, Variant } from "./engine.ts";

type Tensors = Record<string, rlx.Tensor>;
type Readings = Record<Reading, Step>;

export function openRlx(target: TargetName, threads: number): Engine {
  const device = cpu({ target, threads });
  rlx.setDefaultDevice(device);

  return async (benchmark, operands) => {
    const tensors = byName(operands, ({ data, shape, dtype }) => rlx.Tensor.from(data, shape, dtype));
    const forms: Record<Form, () => Readings> = {
      eager: () => readingsOf(() => benchmark.rlx(tensors, rlx)),
      jit: () => jitted(benchmark, operands, tensors),
      compile: () => compiled(benchmark, operands, device),
    };
    const steps = new Map<Variant, Step>();
    for (const form of benchmark.forms ?? ["eager"]) {
      const { view, dataSync } = forms[form]();
      steps.set(`${form} view`, view).set(`${form} dataSync`, dataSync);
    }
    const { size, dtype } = benchmark.rlx(tensors, rlx);
    return { steps, resultBytes: size * byteSize(dtype), release: () => device.close() };
  };
}

function readingsOf(compute: () => rlx.Tensor): Readings {
  return { view: () => compute().view(), dataSync: () => compute().dataSync() };
}

const runTime = (operands: readonly Operand[]): Operand[] => operands.filter(({ constant }) => !constant);

function jitted(benchmark: Case, operands: readonly Operand[], tensors: Tensors): Readings {
  const run = rlx.jit((inputs: Tensors) => benchmark.rlx({ ...tensors, ...inputs }, rlx));
  const inputs = byName(runTime(operands), ({ name }) => tensors[name]!);
  return readingsOf(() => run(inputs));
}

/** A model's results are the caller's own with no copy, so its readings differ only in whether they wait. */
function compiled(benchmark: Case, operands: readonly Operand[], device: Device): Readings {
  const graph = rlx.graph(benchmark.family, (scope) => {
    const declare = (operand: Operand): rlx.Tensor =>
      scope[operand.constant ? "param" : "input"](operand.name, shape(operand.shape, operand.dtype));
    return benchmark.rlx(byName(operands, declare), rlx);
  });
  const model = compile(graph, device);
  for (const operand of operands) if (operand.constant) model.setParam(operand.name, operand);
  const inputs = byName(runTime(operands), (operand) => operand);
  return {
    view: async () => (await model.run(inputs))[0]!.data,
    dataSync: () => model.runSync(inputs)[0]!.data,
  };
}
