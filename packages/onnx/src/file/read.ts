import { fromBinary } from "@bufbuild/protobuf";
import { type FileSet, readBytes, refuseImpostor } from "@rlx/io";
import { FormatError } from "@rlx/ir";
import { type ModelProto, ModelProtoSchema } from "onnx-buf";
import { located, UnsupportedError } from "../errors.ts";
import { opsetsOf, Parser, requireClosed } from "./parser.ts";
import type { SourceGraph, SourceModel } from "./source.ts";

/** Protobuf's own limit. A larger model keeps its weights in external data. */
const MOST_BYTES = 2 ** 31;

function decode(bytes: Uint8Array): ModelProto {
  try {
    return fromBinary(ModelProtoSchema, bytes, { readUnknownFields: false });
  } catch (cause) {
    throw new FormatError(`it is truncated, corrupt or of another kind (${(cause as Error).message})`, { cause });
  }
}

function parse(proto: ModelProto, parser: Parser): SourceGraph {
  if (!proto.graph) throw new FormatError("it has no graph, so it is truncated or of another kind");
  const graph = parser.graph(proto.graph, { opsets: opsetsOf(proto.opsetImport), bound: new Map(), depth: 0 });
  if (parser.lacking.size === 0) requireClosed(graph);
  if (graph.outputs.length === 0) throw new FormatError("its graph has no outputs");
  return graph;
}

/** Reads and checks a model. Its external data is read last, so a refusal comes quickly. */
export async function readModel(files: FileSet): Promise<SourceModel> {
  const { main } = files;
  await refuseImpostor(main, "ONNX");
  const invalid = `${main.label} is not a valid ONNX file`;
  if (main.size > MOST_BYTES) throw new FormatError(`${invalid}: it has ${main.size} bytes, but the limit is 2 GiB`);
  const bytes = await readBytes(main, 0, main.size);

  let proto: ModelProto;
  let parser: Parser;
  let graph: SourceGraph;
  try {
    proto = decode(bytes);
    parser = new Parser(proto);
    graph = parse(proto, parser);
  } catch (error) {
    throw located(invalid, error);
  }
  if (parser.lacking.size > 0) throw new UnsupportedError([...parser.lacking].sort(), main.label);
  await parser.tensors.loadExternal(files);

  const info = {
    name: graph.name,
    producer: `${proto.producerName} ${proto.producerVersion}`.trim(),
    irVersion: Number(proto.irVersion),
    opsets: opsetsOf(proto.opsetImport),
    metadata: Object.fromEntries(proto.metadataProps.map(({ key, value }) => [key, value])),
    operators: Object.fromEntries(parser.counts),
  };
  return { info, graph, weights: parser.weights };
}
