import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { pack, unpack } from "../src/file/container.ts";
import {
  allocate,
  customOp,
  DTYPES,
  deserialize,
  FormatError,
  Graph,
  print,
  serialize,
  shape,
  toDot,
} from "../src/index.ts";
import { Dice, expectTensor, LoweredGraph, run, tensor, upTo } from "./harness.ts";
import { dynamic, programs } from "./programs.ts";

const bytesOf = (array: ArrayBufferView): Uint8Array =>
  new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

function sample(): Graph {
  const g = dynamic(new Graph("sample"), programs.conv!);
  g.constant({ dtype: "i16", shape: [3], data: Int16Array.of(1, 2, 3) });
  return g;
}

test.each(Object.entries(programs))("%s comes back with the same nodes", (name, program) => {
  for (const graph of [dynamic(new Graph(name), program), dynamic(new LoweredGraph(name), program)]) {
    const loaded = deserialize(serialize(graph));
    expect([loaded.name, loaded.nodes, loaded.outputs]).toEqual([name, graph.nodes, graph.outputs]);
  }
});

test("constants keep every bit, from any offset in a buffer", () => {
  const [dice, g] = [new Dice(13), new Graph()];
  for (const dtype of DTYPES) {
    const stored = allocate(dtype, [41]);
    const bytes = bytesOf(stored.storage);
    // Many bytes of 0xff make NaNs with payloads.
    bytes.set(
      upTo(bytes.length).map(() => (dtype === "bool" ? dice.between(0, 1) : dice.pick([0xff, dice.between(0, 255)]))),
    );
    g.op({ kind: "constant", tensor: stored }, []);
  }
  const data = (graph: Graph) => graph.nodes.map(({ op }) => op.kind === "constant" && bytesOf(op.tensor.storage));
  expect(data(deserialize(Uint8Array.of(0, ...serialize(g)).subarray(1)))).toEqual(data(g));
});

test("literals keep -0, infinities, 64 bits and the payload of a NaN", () => {
  const g = new Graph();
  const payload = 0xfff8000000abcdefn;
  g.constant(new Float64Array(BigUint64Array.of(payload).buffer)[0]!, "f64");
  for (const value of [-0, Infinity, 5e-324, 0.1]) g.constant(value, "f64");
  g.constant(2n ** 64n - 1n, "u64");
  g.constant(-(2n ** 63n), "i64");
  const { nodes } = deserialize(serialize(g));
  expect(nodes).toEqual(g.nodes);
  expect(new BigUint64Array(Float64Array.of(Reflect.get(nodes[0]!.op, "value")).buffer)[0]).toBe(payload);
});

test("names stay text", () => {
  const g = new Graph('"}\n');
  for (const name of ["__proto__", "\ud800", "<b>"]) g.input(name, shape([name]));
  expect(deserialize(serialize(g)).nodes).toEqual(g.nodes);
});

test("a tensor that two nodes hold is stored once", () => {
  const [g, stored] = [new Graph(), allocate("u8", [1000])];
  for (const _ of upTo(2)) g.op({ kind: "constant", tensor: stored }, []);
  expect(serialize(g).length).toBeLessThan(1500);
});

test("a custom op is stored as its decomposition, so the file needs no code", () => {
  const cube = customOp({ name: "cube", infer: ([x]) => x, decompose: (g, [x]) => g.mul(x, g.square(x)) });
  const ninth = customOp({ name: "ninth", infer: ([x]) => x, decompose: (g, [x]) => g.op(cube, [g.op(cube, [x])]) });
  const g = new Graph();
  g.setOutputs([g.neg(g.op(ninth, [g.input("x", shape(["n"]))]))]);
  expectTensor(run(deserialize(serialize(g)), [tensor([2])])[0]!, [1], [-512]);
});

test("the checksum is the standard CRC-32", () => {
  const file = serialize(sample());
  expect(new DataView(file.buffer).getUint32(8, true)).toBe(crc32(file.subarray(12)));
});

test("every truncation and every changed byte is refused", () => {
  const file = serialize(sample());
  for (const place of upTo(file.length)) {
    expect(() => deserialize(file.subarray(0, place))).toThrow(/truncated/);
    expect(() => deserialize(file.with(place, file[place]! ^ 0x10))).toThrow(FormatError);
  }
  expect(() => deserialize(file.with(4, 2))).toThrow("has version 2");
});

test("a header that is wrong under a right checksum gives a graph or a FormatError", () => {
  const dice = new Dice(14);
  const junk = [
    null,
    -1,
    0,
    3,
    1e15,
    0.5,
    "",
    "n",
    "__proto__",
    "custom",
    true,
    [],
    [[]],
    {},
    { tensor: 9 },
    { sum: [1] },
    { bigint: "x" },
  ];
  const mutate = (json: unknown): unknown => {
    const entries = typeof json === "object" && json !== null ? Object.entries(json) : [];
    if (entries.length === 0 || dice.uniform() < 0.05) return dice.pick(junk);
    const [key, value] = dice.pick(entries);
    return Object.assign(Array.isArray(json) ? [] : {}, json, { [key]: mutate(value) });
  };
  const graphs = [sample(), ...Object.values(programs).map((program) => dynamic(new Graph(), program))];
  let refused = 0;
  for (const { header, data } of graphs.map((graph) => unpack(serialize(graph)))) {
    for (const _ of upTo(100)) {
      try {
        deserialize(pack(JSON.stringify(mutate(JSON.parse(header))), [data]));
      } catch (error) {
        expect(error).toBeInstanceOf(FormatError);
        refused++;
      }
    }
  }
  expect(refused).toBeGreaterThan(50 * graphs.length);
});

test("deep nesting and huge tensors are refused without the stack or the memory that they ask for", () => {
  const load = (header: string) => () => deserialize(pack(header, []));
  const nested = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
  expect(load(`{"tensors":[],"graphs":[{"name":"g","nodes":[["iota",[],{"size":${nested}}]],"outputs":[]}]}`)).toThrow(
    /nested/,
  );
  expect(load('{"tensors":[["f64",[1000000,1000000]]],"graphs":[{}]}')).toThrow(/need more than its 0 bytes/);
});

test("a chain of 50,000 nodes is stored, loaded, printed and drawn", () => {
  const g = new Graph();
  g.setOutputs([upTo(50_000).reduce((x) => g.neg(x), g.input("x", shape([2])))]);
  const loaded = deserialize(serialize(g));
  expect(print(loaded)).toContain("%50000: f32[2] = neg(%49999)");
  expect(toDot(loaded)).toContain("n50000 -> n50001");
});
