import { DTYPES, type DType, type Scalar, scalarFunction } from "@rlx/ir";
import { describe, expect, test } from "vitest";
import { accumulator } from "../src/elements/reductions.ts";
import { mapOnce } from "./elements-kernel.ts";
import { sampleOperands, scalarsOf, stored } from "./elements-samples.ts";
import { engines } from "./engines.ts";

const STEPS = { sum: "add", prod: "mul", max: "maximum", min: "minimum" } as const;

/** A reduction may give either zero. */
const equal = (a: Scalar, b: Scalar) => a === b || Object.is(a, b);

describe.each(engines.map((engine) => [engine.target.name, engine] as const))("%s", (_, engine) => {
  test.each(["sum", "prod", "max", "min"] as const)(
    "%s from its identity acts as the binary operation",
    (reduction) => {
      const takesBool = reduction === "max" || reduction === "min";
      for (const dtype of DTYPES.filter((dtype) => takesBool || dtype !== "bool")) {
        const inputs = [dtype, dtype];
        const arrays = sampleOperands(inputs, 500);
        const actual = mapOnce(engine, { inputs, output: dtype }, arrays, (k, ...vectors) => {
          const { identity, combine } = accumulator(k, reduction, dtype);
          return vectors.reduce(combine, identity);
        });
        const step = scalarFunction({ kind: STEPS[reduction] }, inputs);
        const [a, b] = arrays.map((array) => scalarsOf(array, dtype)) as [Scalar[], Scalar[]];
        const wrong = scalarsOf(actual, dtype).flatMap((value, i) =>
          equal(value, step(a[i]!, b[i]!)) ? [] : [[a[i], b[i], value]],
        );
        expect.soft(wrong.slice(0, 3), dtype).toEqual([]);
      }
    },
  );

  test.each([
    ["f16", 2048],
    ["bf16", 256],
  ] as [DType, number][])("a sum of %s keeps terms that the half would lose", (dtype, large) => {
    const arrays = [stored(dtype, [large]), stored(dtype, [1])];
    const actual = mapOnce(engine, { inputs: [dtype, dtype], output: dtype }, arrays, (k, first, one) =>
      [one, one].reduce(accumulator(k, "sum", dtype).combine, first),
    );
    expect(scalarsOf(actual, dtype)).toEqual([large + 2]);
  });
});
