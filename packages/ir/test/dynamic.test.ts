import { expect, test } from "vitest";
import { dims, formatShape, Graph, shape, verify } from "../src/index.ts";
import { counting, Dice, eager, LoweredGraph, run } from "./harness.ts";
import { dynamic, programs } from "./programs.ts";

test.each(Object.entries(programs))(
  "%s, decomposed with symbols, agrees with the same at fixed sizes",
  (_, program) => {
    const dice = new Dice(12);
    for (const graph of [dynamic(new Graph(), program), dynamic(new LoweredGraph(), program)]) {
      verify(graph);
      for (const [batch, length] of [
        [1, 4],
        [3, 7],
      ] as const) {
        const x = dice.floats([batch, 2, length, 4], "f32");
        const expected = program(eager, x, length);
        const sizes = new Map(Object.entries({ batch, length }));
        expect(graph.outputs[0]!.shape.dims.map((dim) => dims.evaluate(dim, sizes))).toEqual(expected.shape.dims);
        expect(run(graph, [x])).toEqual([expected]);
      }
    }
  },
);

test("derived sizes read as formulas", () => {
  const outputOf = (name: string): string => formatShape(dynamic(new Graph(), programs[name]!).outputs[0]!.shape);
  expect(outputOf("reshape")).toBe("f32[2*batch*length + batch, 8]");
  expect(outputOf("conv")).toBe("f32[batch, 3, floor((length + 1) / 2), 2]");
});

test("a bound that symbols leave open is checked once they have sizes", () => {
  const g = new Graph();
  g.setOutputs([g.narrow(g.input("x", shape(["n"])), 0, 1, 3)]);
  expect(() => run(g, [counting([3])])).toThrow(/out of range/);
});
