import "@tensorflow/tfjs-backend-wasm";
import type { DType } from "@rlx/ir";
import * as tf from "@tensorflow/tfjs-core";
import { LEARNING_RATE } from "../case.ts";
import type { Elements } from "../harness/agreement.ts";
import { byName, type Operand } from "../harness/operands.ts";
import { type Engine, onlyStep } from "./engine.ts";

const DTYPES: Partial<Record<DType, tf.DataType>> = { bool: "bool", i32: "int32", f32: "float32" };

export async function openTfjs(): Promise<Engine> {
  tf.enableProdMode();
  if (!(await tf.setBackend("wasm"))) throw new Error("the Wasm backend of tfjs did not start");

  return async ({ tfjs: definition, tfjsResultAxes, training }, operands) => {
    if (!definition || operands.some(({ dtype }) => !DTYPES[dtype])) return undefined;
    const tensors = byName(operands, upload);
    let compute = (): tf.Tensor => definition(tensors, tf);
    if (training) {
      // The whole library registers the gradients.
      const optimizer = (await import("@tensorflow/tfjs")).train.adam(LEARNING_RATE, 0.9, 0.999, 1e-8);
      for (const { name, trained } of operands) if (trained) tensors[name] = tf.variable(tensors[name]!);
      compute = () => optimizer.minimize(() => definition(tensors, tf) as tf.Scalar, true)!;
    }
    let resultShape: number[] = [];
    const step = (): Elements => {
      // Returning the array from `tidy` would have it walk every element.
      const result = tf.tidy(compute);
      const elements = result.dataSync();
      resultShape = result.shape;
      result.dispose();
      return elements;
    };
    const normalize = (elements: Elements): Elements => {
      if (!tfjsResultAxes) return elements;
      const result = tf.tidy(() =>
        tf.transpose(tf.tensor(elements as tf.TypedArray, resultShape), [...tfjsResultAxes]),
      );
      const reordered = result.dataSync();
      result.dispose();
      return reordered;
    };
    return { steps: onlyStep(step), normalize, release: () => tf.dispose(tensors) };
  };
}

function upload({ data, shape, dtype, tfjsAxes }: Operand): tf.Tensor {
  return tf.tidy(() => {
    const tensor = tf.tensor(data as tf.TypedArray, [...shape], DTYPES[dtype]);
    return tfjsAxes ? tf.transpose(tensor, [...tfjsAxes]) : tensor;
  });
}
