import * as jax from "@jax-js/jax";
import type { DType } from "@rlx/ir";
import { byName } from "../harness/operands.ts";
import { type Engine, onlyStep } from "./engine.ts";

/** Those that its Wasm backend has. */
const DTYPES: Partial<Record<DType, jax.DType>> = {
  bool: jax.DType.Bool,
  i32: jax.DType.Int32,
  u32: jax.DType.Uint32,
  f32: jax.DType.Float32,
  f64: jax.DType.Float64,
};

type Arrays = Record<string, jax.Array>;

export async function openJax(): Promise<Engine> {
  await jax.init("wasm");
  jax.defaultDevice("wasm");

  return async ({ jax: definition }, operands) => {
    if (!definition || operands.some(({ dtype }) => !DTYPES[dtype])) return undefined;
    const arrays = byName(operands, ({ data, shape, dtype }) => {
      const elements = data instanceof Uint8Array ? new Int32Array(data) : (data as Float32Array<ArrayBuffer>);
      return jax.numpy.array(elements, { shape: [...shape], dtype: DTYPES[dtype]! });
    });
    const constants = operands.filter(({ constant }) => constant);
    const inputs = operands.filter(({ constant }) => !constant);
    // An op consumes its arrays, so each use takes a reference of its own.
    const run = jax.jit((...args: jax.Array[]) => {
      const named: Arrays = byName(constants, ({ name }) => arrays[name]!.ref);
      for (const [i, { name }] of inputs.entries()) named[name] = args[i]!;
      return definition(named, jax);
    });
    const args = inputs.map(({ name }) => arrays[name]!);
    return {
      steps: onlyStep(() => run(...args.map((array) => array.ref)).dataSync()),
      release() {
        run.dispose();
        jax.tree.dispose(arrays);
      },
    };
  };
}
