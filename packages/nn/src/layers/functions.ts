// Tensor methods as layers, for `sequential`. It takes any other as a plain function, such as `(x) => x.mish()`.
import type { PerAxis } from "@rlx/ir";
import type { AvgPoolOptions, MaxPoolOptions } from "@rlx/tensor";
import { stateless } from "./compose.ts";
import type { Layer, None } from "./layer.ts";

export const relu = (): Layer<None> => stateless("relu", (x) => x.relu());
export const gelu = (): Layer<None> => stateless("gelu", (x) => x.gelu());
export const silu = (): Layer<None> => stateless("silu", (x) => x.silu());
export const sigmoid = (): Layer<None> => stateless("sigmoid", (x) => x.sigmoid());
export const tanh = (): Layer<None> => stateless("tanh", (x) => x.tanh());

/** Merges axes. Unlike the method, and like PyTorch's layer, it keeps the batch axis unless told. */
export const flatten = (start = 1, end = -1): Layer<None> => stateless("flatten", (x) => x.flatten(start, end));

export const maxPool2d = (size: PerAxis, options?: MaxPoolOptions): Layer<None> =>
  stateless("maxPool2d", (x) => x.maxPool2d(size, options));

export const avgPool2d = (size: PerAxis, options?: AvgPoolOptions): Layer<None> =>
  stateless("avgPool2d", (x) => x.avgPool2d(size, options));
