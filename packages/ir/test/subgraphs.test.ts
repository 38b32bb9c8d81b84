import { expect, test } from "vitest";
import { pack, unpack } from "../src/file/container.ts";
import {
  customOp,
  deserialize,
  FormatError,
  Graph,
  gradGraph,
  jvpGraph,
  type Op,
  opKey,
  print,
  serialize,
  shape,
  subgraph,
  toDot,
  verify,
  vmapGraph,
} from "../src/index.ts";
import { expectTensor, run, tensor } from "./harness.ts";

const scalar = shape([]);
const step = (factor = 2) => subgraph("step", [scalar], (g, [x]) => [g.mul(x!, g.like(x!, factor))]);
const repeated = (body: Graph): Op => ({ kind: "scan", body, carryCount: 1, sliceCount: 0, length: 3, reverse: false });

function applying(op: Op): Graph {
  const g = new Graph("outer");
  g.setOutputs(g.opAll(op, [g.input("x", scalar)]));
  return g;
}

test("a subgraph is printed and drawn with its node", () => {
  const g = applying(repeated(step()));
  expect(print(g)).toBe(`graph outer {
  %0: f32[] = input("x")
  %1: f32[] = scan(%0, carryCount=1, sliceCount=0, length=3, reverse=false)
    body {
      %0: f32[] = input("x0")
      %1: f32[] = literal(2)
      %2: f32[] = mul(%0, %1)
      return %2
    }
  return %1
}`);
  expect(toDot(g)).toContain('n6 -> n1 [label="body"];');
});

test("subgraphs are keyed by structure, and later changes to one leave its op alone", () => {
  expect(opKey(repeated(step()))).toBe(opKey(repeated(step())));
  expect(opKey(repeated(step()))).not.toBe(opKey(repeated(step(3))));
  const body = step();
  const g = applying(repeated(body));
  body.setOutputs([]);
  expectTensor(run(g, [tensor([1], [])])[0]!, [], [8]);
});

test("a subgraph must fit its op, and use only the outer graph's symbols", () => {
  expect(() => applying(repeated(subgraph("wide", [shape([2])], (_, xs) => xs)))).toThrow(
    "scan: the inputs of the body must be (f32[]), got (f32[2])",
  );
  expect(() => applying(repeated(subgraph("cast", [scalar], (g, [x]) => [g.cast(x!, "f64")])))).toThrow(
    "the carries that the body gives must be (f32[])",
  );
  const withParam = step();
  withParam.param("w", scalar);
  expect(() => applying(repeated(withParam))).toThrow("must have no params");
  const sized = subgraph("sized", [scalar], (g) => [g.dimension("n", "f32")]);
  expect(() => verify(applying(repeated(sized)))).toThrow("no input gives a size to the symbol n");
});

test("a file holds nested subgraphs, with their custom ops inlined", () => {
  const twice = customOp({ name: "twice", infer: ([x]) => x, decompose: (g, [x]) => g.add(x, x) });
  const loaded = deserialize(serialize(applying(repeated(applying(repeated(applying(twice)))))));
  expectTensor(run(loaded, [tensor([1], [])])[0]!, [], [512]);
});

test("nesting is bounded, and a file cannot use a subgraph twice or within itself", () => {
  const nested = (depth: number): Graph => (depth === 0 ? step() : applying(repeated(nested(depth - 1))));
  expect(deserialize(serialize(nested(64))).nesting).toBe(64);
  expect(() => nested(65)).toThrow("nested at most 64 deep");

  const g = applying(repeated(step()));
  g.setOutputs(g.opAll(repeated(step()), g.outputs));
  const { header } = unpack(serialize(g));
  for (const place of [0, 2]) {
    expect(() => deserialize(pack(header.replace('{"graph":1}', `{"graph":${place}}`), []))).toThrow(FormatError);
  }
});

test("the transforms of a graph keep its names, and say what they cannot do", () => {
  const g = new Graph("model");
  const y = g.mul(g.input("x", shape(["batch"])), g.param("w", scalar));
  g.setOutputs([g.sum(y), g.cast(g.input("n", shape([], "i32")), "f32")]);
  const args = [tensor([1, 2]), tensor([3], []), tensor([7], [], "i32")];
  expect(run(gradGraph(g, { wrt: ["w", "x"] }), args).map((x) => [...x.tensor.storage])).toEqual([
    [9],
    [3],
    [3, 3],
    [7],
  ]);
  expect(print(jvpGraph(g, { wrt: "w" }))).toContain('input("w.tangent")');
  expect(print(vmapGraph(g))).toMatch(/f32\[batch2, batch\] = input\("x"\)\n.*f32\[\] = param\("w"\)/);

  expect(() => gradGraph(g, { wrt: "v" })).toThrow('no input or param is named "v"');
  expect(() => gradGraph(g, { wrt: "n" })).toThrow('"n" is i32[], but only floats');
  g.setOutputs([y]);
  expect(() => gradGraph(g, { wrt: "w" })).toThrow("must be a scalar, got f32[batch]");
});
