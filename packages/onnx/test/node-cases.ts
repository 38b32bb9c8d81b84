import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fromBinary } from "@bufbuild/protobuf";
import { Tensor } from "@rlx/tensor";
import { TensorProtoSchema } from "onnx-buf";
import { TensorDecoder } from "../src/file/tensors.ts";
import { loadOnnx } from "../src/index.ts";
import { difference } from "./compare.ts";

function read(path) {
  const proto = fromBinary(TensorProtoSchema, new Uint8Array(readFileSync(path)));
  // A tensor that is a whole file has no spare bytes before its data.
  return Tensor.fromStored(new TensorDecoder().dense({ ...proto, rawData: proto.rawData.slice() }));
}

/** Runs a case in the layout of ONNX's backend tests, and says what is wrong, if anything is. */
export async function runNodeCase(folder, device) {
  const model = await loadOnnx(join(folder, "model.onnx"), { device });
  for (const set of readdirSync(folder).filter((name) => name.startsWith("test_data_set"))) {
    const given = model.inputs.map((port, n) => [port.name, read(join(folder, set, `input_${n}.pb`))]);
    const outputs = await model.run(Object.fromEntries(given));
    for (const [n, { name }] of model.outputs.entries()) {
      const expected = read(join(folder, set, `output_${n}.pb`));
      // ONNX's own tolerances.
      const rtol = expected.dtype === "bf16" ? 2 ** -6 : 1e-3;
      const problem = await difference(outputs[name], expected, { rtol, atol: 1e-7 });
      if (problem) return `${name}: ${problem}`;
    }
  }
  return undefined;
}
