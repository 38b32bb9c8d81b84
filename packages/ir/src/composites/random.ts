import type { Builder } from "../builder/builder.ts";
import type { Sizes } from "../builder/core.ts";
import { toScalar } from "../data/scalar.ts";
import { describe, ShapeError } from "../errors.ts";
import * as attribute from "../ops/attributes.ts";
import { requireDomain, requireRank, requireRankAtLeast } from "../ops/checks.ts";
import type { Composites, NoAttributes, Operand } from "../ops/definition.ts";
import { requireNonEmpty } from "../primitives/reductions.ts";
import { type Dim, dims } from "../types/dims.ts";
import type { DType } from "../types/dtype.ts";
import { type Shape, shape } from "../types/shape.ts";
import { ResizeBuilder } from "./resize.ts";

/**
 * Samples from the stream of a seed, which is the op's last input. Draw i = 1, 2, ... is SplitMix64's output function
 * of `(seed xor G) + i * G`, so no draw waits for another.
 */
export interface RandomOps {
  /** One draw for each element: its top 24 bits over 2^24. */
  rand: { dims: readonly Dim[] };
  /** Two draws for each element, through the Box-Muller transform. */
  randn: { dims: readonly Dim[] };
  /** One draw for each element: `low` plus the draw modulo `high - low`. */
  randInt: { dims: readonly Dim[]; low: bigint; high: bigint; dtype: DType };
  /** The order of `size` draws. */
  randPerm: { size: Dim };
  /** Inputs `logits, seed`. One draw for each logit, as Gumbel noise. */
  categorical: NoAttributes;
}

const GOLDEN_GAMMA = 0x9e3779b97f4a7c15n;

/** Draws `first`, `first + step`, ... as u64, one for each element of `sizes`. */
function draws(g: Builder<Operand>, seed: Operand, sizes: readonly Dim[], first = 1n, step = 1n): Operand {
  const u64 = (value: bigint): Operand => g.constant(BigInt.asUintN(64, value), "u64");
  const scramble = (x: Operand, shift: bigint): Operand => g.xor(x, g.shiftRight(x, u64(shift)));
  const origin = g.add(g.xor(g.cast(seed, "u64"), u64(GOLDEN_GAMMA)), u64(first * GOLDEN_GAMMA));
  const state = g.add(g.mul(g.cast(g.iota(dims.product(sizes)), "u64"), u64(step * GOLDEN_GAMMA)), origin);
  const mixed = g.mul(scramble(g.mul(scramble(state, 30n), u64(0xbf58476d1ce4e5b9n)), 27n), u64(0x94d049bb133111ebn));
  return g.reshape(scramble(mixed, 31n), sizes);
}

function toUniform(g: Builder<Operand>, bits: Operand): Operand {
  // Processors convert i32 to float in one instruction, but few can do that for u64.
  const top = g.cast(g.cast(g.shiftRight(bits, g.like(bits, 40)), "i32"), "f32");
  return g.mul(top, g.like(top, 2 ** -24));
}

/** `-log(u)`, kept finite where `u` is 0. */
function toExponential(g: Builder<Operand>, uniform: Operand): Operand {
  return g.neg(g.log(g.maximum(uniform, g.like(uniform, 2 ** -126))));
}

function seeded(seed: Shape, sizes: readonly Dim[], dtype: DType): Shape {
  requireRank(requireDomain(seed, "integer", "the seed"), 0, "the seed");
  return shape(sizes, dtype);
}

/** The greatest f32 below `x`. */
function previousF32(x: number): number {
  if (x === 0) return -(2 ** -149);
  const value = Float32Array.of(x);
  new Int32Array(value.buffer)[0]! += x > 0 ? -1 : 1;
  return value[0]!;
}

export const randomOps: Composites<RandomOps> = {
  rand: {
    attributes: { dims: attribute.sizes },
    arity: 1,
    infer: ([seed], op) => seeded(seed, op.dims, "f32"),
    decompose: (g, [seed], op) => toUniform(g, draws(g, seed, op.dims)),
  },

  randn: {
    attributes: { dims: attribute.sizes },
    arity: 1,
    infer: ([seed], op) => seeded(seed, op.dims, "f32"),
    decompose: (g, [seed], op) => {
      const energy = toExponential(g, toUniform(g, draws(g, seed, op.dims, 1n, 2n)));
      const turns = toUniform(g, draws(g, seed, op.dims, 2n, 2n));
      return g.mul(g.sqrt(g.add(energy, energy)), g.cos(g.mul(turns, g.like(turns, 2 * Math.PI))));
    },
  },

  randInt: {
    attributes: {
      dims: attribute.sizes,
      low: attribute.bigInteger,
      high: attribute.bigInteger,
      dtype: attribute.dtype,
    },
    arity: 1,
    infer: ([seed], { low, high, dtype, ...op }) => {
      const result = requireDomain(seeded(seed, op.dims, dtype), "bits", "the result");
      if (low >= high) throw new ShapeError(`low must be below high, got ${low} and ${high}`);
      for (const end of [low, high - 1n]) toScalar(end, dtype);
      return result;
    },
    decompose: (g, [seed], { low, high, dtype, ...op }) => {
      const bits = draws(g, seed, op.dims);
      const span = high - low;
      const isPowerOfTwo = (span & (span - 1n)) === 0n;
      const offset = isPowerOfTwo ? g.and(bits, g.like(bits, span - 1n)) : g.rem(bits, g.like(bits, span));
      return g.cast(g.add(offset, g.like(bits, BigInt.asUintN(64, low))), dtype);
    },
  },

  randPerm: {
    attributes: { size: attribute.size },
    arity: 1,
    infer: ([seed], { size }) => seeded(seed, [size], "i64"),
    decompose: (g, [seed], { size }) => g.argsort(draws(g, seed, [size])),
  },

  categorical: {
    attributes: {},
    arity: 2,
    widensHalves: true,
    infer: ([logits, seed]) => {
      requireRankAtLeast(requireDomain(logits, "float", "the logits"), 1, "the logits");
      requireNonEmpty(logits, [logits.rank - 1]);
      return seeded(seed, logits.dims.slice(0, -1), "i64");
    },
    decompose: (g, [logits, seed]) => {
      const noise = g.log(toExponential(g, g.rand(seed, logits.shape.dims)));
      return g.argmax(g.sub(logits, g.cast(noise, logits.shape.dtype)), -1);
    },
  },
};

/** A seed is a rank-0 integer value. The same seed gives the same draws on every device. */
export abstract class RandomBuilder<V extends Operand> extends ResizeBuilder<V> {
  /** Uniform f32 samples from 0 up to but not including 1. */
  rand(seed: V, sizes: Sizes<V>): V {
    return this.named("rand", seed, () => this.op({ kind: "rand", dims: this.listFrom<Dim>(sizes) }, [seed]));
  }

  /** Uniform f32 samples from `low` up to but not including `high`. */
  randRange(seed: V, sizes: Sizes<V>, low: number, high: number): V {
    return this.named("randRange", seed, () => {
      const [least, limit] = [Math.fround(low), Math.fround(high)];
      if (!(least < limit && Number.isFinite(Math.fround(limit - least)))) {
        throw new ShapeError(`low must be below high by a finite amount, got ${describe(low)} and ${describe(high)}`);
      }
      const scaled = this.add(this.mul(this.rand(seed, sizes), this.constant(limit - least)), this.constant(least));
      // Rounding can carry a sample up to `high`.
      return this.minimum(scaled, this.constant(previousF32(limit)));
    });
  }

  /** Standard normal f32 samples. */
  randn(seed: V, sizes: Sizes<V>): V {
    return this.named("randn", seed, () => this.op({ kind: "randn", dims: this.listFrom<Dim>(sizes) }, [seed]));
  }

  /** Normal f32 samples with this mean and standard deviation. */
  randnStd(seed: V, sizes: Sizes<V>, mean: number, std: number): V {
    return this.named("randnStd", seed, () => {
      if (!(std >= 0)) throw new ShapeError(`the standard deviation must be 0 or more, got ${describe(std)}`);
      return this.add(this.mul(this.randn(seed, sizes), this.constant(std, "f32")), this.constant(mean, "f32"));
    });
  }

  /** Uniform integers from `low` up to but not including `high`. */
  randInt(seed: V, sizes: Sizes<V>, low: number | bigint, high: number | bigint, dtype: DType = "i64"): V {
    return this.named("randInt", seed, () => {
      const whole = (end: number | bigint): bigint => (typeof end === "bigint" ? end : BigInt(toScalar(end, "i64")));
      return this.op({ kind: "randInt", dims: this.listFrom<Dim>(sizes), low: whole(low), high: whole(high), dtype }, [
        seed,
      ]);
    });
  }

  /** The i64 numbers 0, 1, ..., size - 1 in a random order. */
  randPerm(seed: V, size: Dim): V {
    return this.op({ kind: "randPerm", size }, [seed]);
  }

  /** For each row of logits, the i64 index of a class drawn from its softmax. */
  categorical(logits: V, seed: V): V {
    return this.op({ kind: "categorical" }, [logits, seed]);
  }
}
