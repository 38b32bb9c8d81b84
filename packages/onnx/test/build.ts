import { create, toBinary } from "@bufbuild/protobuf";
import { toStored } from "@rlx/ir";
import { Tensor } from "@rlx/tensor";
import { AttributeProto_AttributeType as Kind, ModelProtoSchema } from "onnx-buf";

// Writes small ONNX models.

export const CODES = {
  f32: 1,
  u8: 2,
  i8: 3,
  u16: 4,
  i16: 5,
  i32: 6,
  i64: 7,
  bool: 9,
  f16: 10,
  f64: 11,
  u32: 12,
  u64: 13,
};

let seed = 1;
export const floats = (...sizes) => Tensor.randn(sizes, seed++);
export const uniform = (sizes, low, high) => Tensor.randRange(sizes, seed++, low, high);
export const integers = (sizes, low, high, dtype = "i64") => Tensor.randInt(sizes, seed++, low, high, dtype);
export const i64 = (values) => Tensor.from(values, undefined, "i64");
export const i32 = (values) => Tensor.from(values, undefined, "i32");
export const f32 = (values) => Tensor.from(values, undefined, "f32");

export function tensorProto(tensor, name = "") {
  const { dtype, shape } = tensor;
  const { storage } = toStored({ dtype, shape, data: tensor.dataSync() }, name);
  const rawData = new Uint8Array(storage.buffer, storage.byteOffset, storage.byteLength);
  return { name, dataType: CODES[dtype], dims: shape.map(BigInt), rawData };
}

/** Marks an attribute as a float, or a list of them, where its value is whole. */
export const real = (value) =>
  Array.isArray(value) ? { type: Kind.FLOATS, floats: value } : { type: Kind.FLOAT, f: value };

function attribute(value) {
  const bytes = (text) => new TextEncoder().encode(text);
  if (value instanceof Tensor) return { type: Kind.TENSOR, t: tensorProto(value) };
  if (typeof value === "string") return { type: Kind.STRING, s: bytes(value) };
  if (typeof value === "number") return Number.isInteger(value) ? { type: Kind.INT, i: BigInt(value) } : real(value);
  if (!Array.isArray(value)) return value.node ? { type: Kind.GRAPH, g: value } : value;
  if (typeof value[0] === "string") return { type: Kind.STRINGS, strings: value.map(bytes) };
  return value.every(Number.isInteger) ? { type: Kind.INTS, ints: value.map(BigInt) } : real(value);
}

/** A node from a line such as `"y, z = com.microsoft.Op a, _, b"`, where `_` is left out. */
export function node(line, attributes = {}) {
  const [, output, domain = "", opType, input = ""] = line.match(/^(.*) = (?:(\S+)\.)?(\w+)(?: (.*))?$/);
  const names = (list) => (list ? list.split(", ").map((name) => (name === "_" ? "" : name)) : []);
  const entries = Object.entries(attributes).map(([name, value]) => ({ name, ...attribute(value) }));
  return { opType, domain, input: names(input), output: names(output), attribute: entries };
}

/** A port from such as `"x f32[batch, 3]"`, `"x f32"` or just `"x"`. */
export function port(text) {
  const [, name, dtype, sizes] = text.match(/^(\S+)(?: (\w+)(?:\[(.*)\])?)?$/);
  const dim = sizes
    ?.split(",")
    .map((size) => size.trim())
    .filter(Boolean)
    .map((size) => ({
      value: /^\d/.test(size) ? { case: "dimValue", value: BigInt(size) } : { case: "dimParam", value: size },
    }));
  return {
    name,
    type: dtype && { value: { case: "tensorType", value: { elemType: CODES[dtype], shape: dim && { dim } } } },
  };
}

export function graph(inputs, nodes, outputs, initializers = {}) {
  return {
    name: "test",
    input: inputs.map((own) => (typeof own === "string" ? port(own) : own)),
    node: nodes.map((own) => (typeof own === "string" ? node(own) : own)),
    output: outputs.map(port),
    initializer: Object.entries(initializers).map(([name, own]) =>
      own instanceof Tensor ? tensorProto(own, name) : { name, ...own },
    ),
  };
}

export function model(main, { opset = 21, ...rest } = {}) {
  const domains = { "": opset, "com.microsoft": 1, local: 1 };
  const opsetImport = Object.entries(domains).map(([domain, version]) => ({ domain, version: BigInt(version) }));
  return toBinary(ModelProtoSchema, create(ModelProtoSchema, { irVersion: 10n, opsetImport, graph: main, ...rest }));
}
