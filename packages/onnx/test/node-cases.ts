import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fromBinary } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { Tensor } from "@rlx/tensor";
import { TensorProtoSchema } from "onnx-buf";
import { TensorDecoder } from "../src/file/tensors.ts";
import { loadOnnx } from "../src/index.ts";
import { difference } from "./compare.ts";

function tensorOf(bytes) {
  const proto = fromBinary(TensorProtoSchema, bytes);
  // A tensor that is a whole file has no spare bytes before its data.
  return Tensor.fromStored(new TensorDecoder().dense({ ...proto, rawData: proto.rawData.slice() }));
}

/** The messages at the given field numbers. The schema of the files with sequences is not part of onnx.proto. */
function fields(bytes, ...numbers) {
  const found = [];
  for (const reader = new BinaryReader(bytes); reader.pos < reader.len; ) {
    const [number, type] = reader.tag();
    if (numbers.includes(number)) found.push(reader.bytes());
    else reader.skip(type);
  }
  return found;
}

function read(path, { isSequence, isOptional }) {
  const whole = new Uint8Array(readFileSync(path));
  const [bytes] = isOptional ? fields(whole, 3, 5) : [whole];
  if (!bytes) return null;
  return isSequence ? fields(bytes, 3).map(tensorOf) : tensorOf(bytes);
}

/** Runs a case in the layout of ONNX's backend tests, and says what is wrong, if anything is. */
export async function runNodeCase(folder, device) {
  const model = await loadOnnx(join(folder, "model.onnx"), { device });
  for (const set of readdirSync(folder).filter((name) => name.startsWith("test_data_set"))) {
    const given = model.inputs.map((port, n) => [port.name, read(join(folder, set, `input_${n}.pb`), port)]);
    const outputs = await model.run(Object.fromEntries(given));
    for (const [n, port] of model.outputs.entries()) {
      const expected = read(join(folder, set, `output_${n}.pb`), port);
      // ONNX's own tolerances.
      const problem = await difference(outputs[port.name], expected, {
        rtol: port.dtype === "bf16" ? 2 ** -6 : 1e-3,
        atol: 1e-7,
      });
      if (problem) return `${port.name}: ${problem}`;
    }
  }
  return undefined;
}
