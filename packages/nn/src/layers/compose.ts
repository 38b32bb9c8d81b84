import { describe, RlxError } from "@rlx/ir";
import type { Tensor } from "@rlx/tensor";
import { type ApplyOptions, type BoundParts, Layer, type None, type PartParams, type PartState } from "./layer.ts";
import { Parameter } from "./parameter.ts";

/** A layer, or a function with no parameters. */
export type Stage = Pick<Layer<unknown, unknown>, "init" | "initState"> | ((x: Tensor) => Tensor);

type AsLayers<Stages> = {
  readonly [Key in keyof Stages]: Stages[Key] extends (x: Tensor) => Tensor ? Layer<None> : Stages[Key];
};

type Sequence<Stages> = Layer<PartParams<AsLayers<Stages>>, PartState<AsLayers<Stages>>>;

/**
 * Makes a layer from a tree of layers and parameters, like a subclass of PyTorch's `nn.Module`. `forward` gets the
 * same tree with each layer as a function and each parameter as a tensor. Each call of a layer gets a seed of its own.
 *
 * @example
 * const block = compose({ norm: layerNorm(8), mix: linear(8, 8) }, ({ norm, mix }, x) => x.add(mix(norm(x))));
 */
export function compose<Parts extends object, Options = None>(
  parts: Parts,
  forward: (parts: BoundParts<Parts>, x: Tensor, options: Options & ApplyOptions) => Tensor,
): Layer<PartParams<Parts>, PartState<Parts>, Options> {
  if (typeof forward !== "function" || parts instanceof Layer || parts instanceof Parameter) {
    throw new RlxError(`compose: takes an object of parts and a function, got ${describe([parts, forward])}`);
  }
  return new Layer({ name: "compose", parts, forward });
}

/**
 * Applies layers and plain functions in turn. They are named by their keys, or by their places in a list.
 * @example sequential([linear(784, 512), relu(), linear(512, 10)]) // 0.weight, 0.bias, 2.weight, 2.bias
 */
export function sequential<const Stages extends readonly Stage[] | Readonly<Record<string, Stage>>>(
  stages: Stages,
): Sequence<Stages>;
export function sequential<Stages extends readonly Stage[]>(...stages: Stages): Sequence<Stages>;
export function sequential(...args: unknown[]): Layer<unknown, unknown> {
  const [first] = args;
  const isGroup = args.length === 1 && typeof first === "object" && first !== null && !(first instanceof Layer);
  const entries = Object.entries(isGroup ? first : args).map(([key, stage]) => {
    if (stage instanceof Layer) return [key, stage];
    if (typeof stage === "function") return [key, stateless("sequential", stage)];
    throw new RlxError(`sequential: stage ${describe(key)} must be a layer or a function, got ${describe(stage)}`);
  });
  const forward = (layers: Record<string, (x: Tensor) => Tensor>, x: Tensor): Tensor =>
    Object.values(layers).reduce((input, layer) => layer(input), x);
  return new Layer({ name: "sequential", parts: Object.fromEntries(entries), options: [], forward });
}

/** A function as a layer. */
export function stateless(name: string, fn: (x: Tensor) => Tensor): Layer<None> {
  return new Layer({ name, parts: {}, options: [], forward: (_: None, x: Tensor) => fn(x) });
}
