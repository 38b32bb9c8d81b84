import { existsSync } from "node:fs";
import { basename, extname } from "node:path";
import { loadNpy, loadNpz } from "@rlx/io";
import { isFloat, RlxError } from "@rlx/ir";
import type { Port } from "@rlx/onnx";
import { computeAsync, Tensor } from "@rlx/tensor";
import { type Sizes, UsageError } from "./options.ts";

export type Inputs = Record<string, Tensor>;

const listed = (names: Iterable<string>): string => Array.from(names, (name) => `"${name}"`).join(", ") || "none";

/** Splits `NAME=FILE`. Both may hold an equals sign, so the model's own names decide. */
export function splitArgument(argument: string, ports: readonly Port[]): { name: string | undefined; path: string } {
  const name = ports.find((port) => argument.startsWith(`${port.name}=`))?.name;
  if (name !== undefined) return { name, path: argument.slice(name.length + 1) };
  if (!argument.includes("=") || existsSync(argument)) return { name: undefined, path: argument };
  throw new UsageError(
    `${argument} names no input and no file; the inputs are ${listed(ports.map((port) => port.name))}`,
  );
}

async function readArgument(argument: string, ports: readonly Port[]): Promise<[string, Tensor][]> {
  const { name, path } = splitArgument(argument, ports);
  const only = ports.length === 1 ? ports[0]!.name : undefined;
  if (extname(path).toLowerCase() === ".npz") {
    const entries = Object.entries(await loadNpz(path));
    // NumPy calls an array that was saved without a name arr_0.
    const renamed = name ?? (entries[0]?.[0] === "arr_0" ? only : undefined);
    if (renamed !== undefined && entries.length === 1) return [[renamed, entries[0]![1]]];
    if (name === undefined) return entries;
    throw new UsageError(`${path} has ${entries.length} arrays, so it cannot be the input "${name}"`);
  }
  const chosen = name ?? only ?? ports.find((port) => port.name === basename(path, extname(path)))?.name;
  if (chosen !== undefined) return [[chosen, await loadNpy(path)]];
  throw new UsageError(`write NAME=${path} to say which input it is, of ${listed(ports.map((port) => port.name))}`);
}

export async function readInputs(args: readonly string[], ports: readonly Port[]): Promise<Inputs> {
  const inputs: Inputs = Object.create(null);
  for (const argument of args) {
    for (const [name, tensor] of await readArgument(argument, ports)) {
      if (name in inputs) throw new UsageError(`the input "${name}" is given twice`);
      inputs[name] = tensor;
    }
  }
  return inputs;
}

/** Makes up the inputs that are missing: random floats, and ones, which serve as token ids and as masks. */
export async function completeInputs(
  given: Inputs,
  ports: readonly Port[],
  chosen: Sizes = new Map(),
): Promise<Inputs> {
  const symbols = new Set(ports.flatMap(({ dims = [] }) => dims.filter((dim) => typeof dim === "string")));
  const unknown = [...chosen.keys()].find((name) => !symbols.has(name));
  if (unknown) throw new UsageError(`the model has no axis "${unknown}"; its symbolic axes are ${listed(symbols)}`);
  const sizes = new Map<string | number, number | undefined>(chosen);
  for (const { name, dims = [] } of ports) {
    for (const [axis, dim] of dims.entries()) sizes.set(dim, given[name]?.shape[axis] ?? sizes.get(dim));
  }

  const inputs: Inputs = Object.assign(Object.create(null), given);
  for (const [seed, { name, dims, dtype, isSequence, isOptional }] of ports.entries()) {
    if (name in inputs || isOptional) continue;
    if (!dims || !dtype || isSequence)
      throw new RlxError(`the model gives no shape for the input "${name}", so it cannot be made up`);
    const shape = dims.map((dim) => (typeof dim === "number" ? dim : (sizes.get(dim) ?? 1)));
    inputs[name] = (isFloat(dtype) ? Tensor.randn(shape, seed) : Tensor.ones(shape)).cast(dtype);
  }
  await computeAsync(inputs);
  return inputs;
}
