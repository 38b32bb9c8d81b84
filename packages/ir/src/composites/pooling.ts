import { extremes } from "../data/scalar.ts";
import { ShapeError } from "../errors.ts";
import * as attribute from "../ops/attributes.ts";
import { batchJoining } from "../ops/batching.ts";
import { requireDomain } from "../ops/checks.ts";
import type { Composites, Operand } from "../ops/definition.ts";
import { isExtreme, only } from "../ops/derivatives.ts";
import type { DerivativeRule } from "../ops/transform-rules.ts";
import { windowSpan } from "../primitives/layout.ts";
import { dims } from "../types/dims.ts";
import { range, type Shape, shape } from "../types/shape.ts";
import { ConvolutionBuilder } from "./convolution.ts";
import {
  batched,
  type Padding,
  type PerAxis,
  patchesOf,
  perAxis,
  positionCounts,
  type Sliding,
  slidingAttributes,
  slidingFrom,
} from "./sliding.ts";

interface Pooling extends Sliding {
  sizes: readonly number[];
}

/** Reductions over a window that slides along any number of spatial axes. */
export interface PoolingOps {
  maxPool: Pooling;
  avgPool: Pooling & { countPadding: boolean };
}

/** The options of `maxPool1d`, `maxPool2d` and `maxPool3d`. */
export interface MaxPoolOptions {
  /** The window's size unless told. */
  readonly stride?: PerAxis;
  readonly padding?: Padding;
  readonly dilation?: PerAxis;
}

/** The options of `avgPool1d`, `avgPool2d` and `avgPool3d`. */
export interface AvgPoolOptions extends MaxPoolOptions {
  /** Whether the zeros of the padding count toward the mean. As in PyTorch, they do unless told. */
  readonly countPadding?: boolean;
}

function pooledShape(x: Shape, op: Pooling): Shape {
  const positions = positionCounts(x, op.sizes, op);
  for (const [n, size] of op.sizes.entries()) {
    const [padding, span] = [Math.max(op.before[n]!, op.after[n]!), windowSpan(size, op.dilations[n]!)];
    if (padding >= span) throw new ShapeError(`the padding (${padding}) must be less than the window's span (${span})`);
  }
  return shape([...x.dims.slice(0, 2), ...positions], x.dtype);
}

function windowAxes({ sizes }: Pooling): number[] {
  return range(-sizes.length, 0);
}

/** As in PyTorch, and unlike `max`, the first of the elements that tie takes the whole gradient. */
const maxPoolDerivative: DerivativeRule<Pooling> = (g, { inputs: [x], tangents: [t], outputs: [y] }, op) => {
  const axes = windowAxes(op);
  const count = dims.product(op.sizes);
  const order = g.reshape(g.iota(count), op.sizes);
  const isGreatest = isExtreme(g, patchesOf(g, x, op.sizes, op, -Infinity), g.unsqueeze(y, axes));
  const first = g.min(g.where(isGreatest, order, g.dimension(count)), axes, true);
  return g.sum(only(g, g.eq(order, first), patchesOf(g, t!, op.sizes, op, 0)), axes);
};

const poolingAttributes = { sizes: attribute.listOf(attribute.positive), ...slidingAttributes };

export const poolingOps: Composites<PoolingOps> = {
  maxPool: {
    attributes: poolingAttributes,
    arity: 1,
    infer: ([x], op) => pooledShape(x, op),
    decompose: (g, [x], op) => g.max(patchesOf(g, x, op.sizes, op, extremes(x.shape.dtype)[0]), windowAxes(op)),
    derivative: maxPoolDerivative,
    batch: batchJoining,
  },
  avgPool: {
    attributes: { ...poolingAttributes, countPadding: attribute.flag },
    arity: 1,
    widensHalves: true,
    infer: ([x], op) => pooledShape(requireDomain(x, "float"), op),
    decompose: (g, [x], op) => {
      const patches = patchesOf(g, x, op.sizes, op, 0);
      if (op.countPadding) return g.mean(patches, windowAxes(op));
      const ones = g.full([1, 1, ...x.shape.dims.slice(2)], 1, x.shape.dtype);
      return g.div(g.sum(patches, windowAxes(op)), g.sum(patchesOf(g, ones, op.sizes, op, 0), windowAxes(op)));
    },
  },
};

export abstract class PoolingBuilder<V extends Operand> extends ConvolutionBuilder<V> {
  /** The greatest element of each window of `[batch, channels, length]`. */
  maxPool1d(x: V, size: PerAxis, options: MaxPoolOptions = {}): V {
    return this.#pool("maxPool", 1, x, size, options);
  }

  /** The greatest element of each window of `[batch, channels, height, width]`. */
  maxPool2d(x: V, size: PerAxis, options: MaxPoolOptions = {}): V {
    return this.#pool("maxPool", 2, x, size, options);
  }

  /** The greatest element of each window of `[batch, channels, depth, height, width]`. */
  maxPool3d(x: V, size: PerAxis, options: MaxPoolOptions = {}): V {
    return this.#pool("maxPool", 3, x, size, options);
  }

  /** The mean of each window of `[batch, channels, length]`. */
  avgPool1d(x: V, size: PerAxis, options: AvgPoolOptions = {}): V {
    return this.#pool("avgPool", 1, x, size, options);
  }

  /** The mean of each window of `[batch, channels, height, width]`. */
  avgPool2d(x: V, size: PerAxis, options: AvgPoolOptions = {}): V {
    return this.#pool("avgPool", 2, x, size, options);
  }

  /** The mean of each window of `[batch, channels, depth, height, width]`. */
  avgPool3d(x: V, size: PerAxis, options: AvgPoolOptions = {}): V {
    return this.#pool("avgPool", 3, x, size, options);
  }

  #pool(kind: keyof PoolingOps, count: number, x: V, size: PerAxis, options: AvgPoolOptions): V {
    return this.named(`${kind}${count}d`, x, () => {
      const { stride = size, padding = 0, dilation = 1, countPadding = true } = options;
      const shared = { sizes: perAxis(size, count, "size"), ...slidingFrom(count, stride, dilation, padding) };
      const op = kind === "maxPool" ? { kind, ...shared } : { kind, ...shared, countPadding };
      return batched(this, x, count, (batch) => this.op(op, [batch]));
    });
  }
}
