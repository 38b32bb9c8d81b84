import { type DType, toHost, toStored } from "@rlx/ir";
import type { InferenceSession, Tensor } from "onnxruntime-node";
import type { Elements } from "../harness/agreement.ts";
import { byName } from "../harness/operands.ts";
import { type Engine, onlyStep } from "./engine.ts";
import { OnnxGraph } from "./onnx-graph.ts";

/** Those that its JavaScript API has. */
const DTYPES: Partial<Record<DType, Exclude<Tensor.Type, "string">>> = {
  bool: "bool",
  i8: "int8",
  i16: "int16",
  i32: "int32",
  i64: "int64",
  u8: "uint8",
  u16: "uint16",
  u32: "uint32",
  u64: "uint64",
  f16: "float16",
  f32: "float32",
  f64: "float64",
};

/** How it says that an op has no kernel, or no definition, for a dtype. */
const LACKS_KERNEL = /Could not find an implementation|Type Error/;

export async function openOnnxRuntime(name: "ort-node" | "ort-web", threads: number): Promise<Engine> {
  const ort = name === "ort-node" ? await import("onnxruntime-node") : await import("onnxruntime-web");
  if (name === "ort-web") ort.env.wasm.numThreads = threads;
  const options: InferenceSession.SessionOptions = {
    graphOptimizationLevel: "all",
    intraOpNumThreads: threads,
    logSeverityLevel: 4,
  };

  return async ({ onnx: definition, file }, operands) => {
    if (!(definition || file) || operands.some(({ dtype }) => !DTYPES[dtype])) return undefined;
    const serialized = (): Uint8Array => {
      const graph = new OnnxGraph();
      return graph.serialize(
        definition!(
          byName(operands, (operand) => graph.declare(operand)),
          graph,
        ),
      );
    };
    const creating = file
      ? ort.InferenceSession.create(file, options)
      : ort.InferenceSession.create(serialized(), options);
    const session = await creating.catch((error: unknown) => {
      if (!LACKS_KERNEL.test(String(error))) throw error;
    });
    if (!session) return undefined;
    const feeds = byName(
      operands.filter(({ constant }) => !constant),
      (operand) => new ort.Tensor(DTYPES[operand.dtype]!, toStored(operand, operand.name).storage, operand.shape),
    );
    let resultType: Tensor.Type | undefined;
    const step = async (): Promise<Elements> => {
      const result = (await session.run(feeds))[session.outputNames[0]!]!;
      resultType = result.type;
      return result.data as Elements;
    };
    const normalize = (elements: Elements): Elements => (resultType === "float16" ? widened(elements) : elements);
    return { steps: onlyStep(step), normalize, release: () => session.release() };
  };
}

/** Halves come as a `Float16Array` where there is one, and otherwise as their bits. */
function widened(halves: Elements): Elements {
  const { buffer, byteOffset, length } = halves as Uint16Array;
  return toHost({ dtype: "f16", shape: [length], storage: new Uint16Array(buffer, byteOffset, length) }).data;
}
