import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { DType } from "@rlx/ir";
import type { Case, Input } from "../case.ts";

/** An input in `NAME.json`. Its elements are all `fill`, or whole numbers from 0 to `below`, or else from -1 to 1. */
interface InputSpec {
  readonly dtype: DType;
  readonly dims: number[];
  readonly fill?: number;
  readonly below?: number;
}

function inputOf({ dtype, dims, fill, below }: InputSpec): Input {
  return { dtype, shape: dims, range: fill !== undefined ? [fill, fill] : below ? [0, below] : [-1, 1] };
}

/** A case for each set of inputs that a `NAME.json` lists beside a `NAME.onnx`. */
export function modelCases(folders: readonly string[]): Case[] {
  return folders.flatMap((folder) => {
    const files = readdirSync(folder);
    const names = files.map((file) => basename(file, ".onnx")).filter((name) => files.includes(`${name}.json`));
    return names.flatMap((family) => {
      const sets: Record<string, InputSpec>[] = JSON.parse(readFileSync(join(folder, `${family}.json`), "utf8"));
      return sets.map((specs) => ({
        family,
        name: Object.values(specs)[0]!.dims.join("x"),
        file: join(folder, `${family}.onnx`),
        forms: ["onnx"],
        tolerance: family.includes("int8") ? 0.05 : 1e-3,
        inputs: Object.fromEntries(Object.entries(specs).map(([name, spec]) => [name, inputOf(spec)])),
      }));
    });
  });
}
