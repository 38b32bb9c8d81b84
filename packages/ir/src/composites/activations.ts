import type { Builder } from "../builder/builder.ts";
import * as attribute from "../ops/attributes.ts";
import { requireDomain } from "../ops/checks.ts";
import type { Composites, NoAttributes, Operand } from "../ops/definition.ts";
import { only, partials, slope, unless } from "../ops/derivatives.ts";
import { MathBuilder, magnitudeOf } from "./math.ts";
import { unary } from "./pointwise.ts";

type PlainKind =
  "relu" | "gelu" | "geluApprox" | "sigmoid" | "silu" | "softplus" | "mish" | "hardSigmoid" | "hardSwish";

/** Activation functions, as PyTorch defines them. */
export interface ActivationOps extends Record<PlainKind, NoAttributes> {
  elu: { alpha: number };
  leakyRelu: { slope: number };
}

/** `x * (1 + odd) / 2`, where `odd` rises from -1 to 1. */
function gated(g: Builder<Operand>, x: Operand, odd: Operand): Operand {
  return g.mul(g.mul(x, g.like(x, 0.5)), g.add(odd, g.like(x, 1)));
}

/** `(1 + odd) / 2 + x * halfSlope`: the slope of `gated`, where `halfSlope` is half that of `odd`. */
function gatedSlope(g: Builder<Operand>, x: Operand, odd: Operand, halfSlope: Operand): Operand {
  return g.add(g.mul(g.add(odd, g.like(x, 1)), g.like(x, 0.5)), g.mul(x, halfSlope));
}

function erfGate(g: Builder<Operand>, x: Operand): Operand {
  return g.erf(g.mul(x, g.like(x, Math.SQRT1_2)));
}

const TANH_GATE_LINEAR = Math.sqrt(2 / Math.PI);
const TANH_GATE_CUBIC = 0.044715 * TANH_GATE_LINEAR;

/** `a * x^2 + b`. */
function parabola(g: Builder<Operand>, x: Operand, a: number, b: number): Operand {
  return g.add(g.mul(g.square(x), g.like(x, a)), g.like(x, b));
}

function tanhGate(g: Builder<Operand>, x: Operand): Operand {
  return g.tanh(g.mul(x, parabola(g, x, TANH_GATE_CUBIC, TANH_GATE_LINEAR)));
}

/** Where the hard activations are neither flat nor linear. */
function isOnRamp(g: Builder<Operand>, x: Operand): Operand {
  return g.lt(g.abs(x), g.like(x, 3));
}

const SOFTPLUS_LINEAR_FROM = 20;

export const activationOps: Composites<ActivationOps> = {
  relu: {
    // Asking the result, which the next layer needs anyway, saves keeping the input.
    ...unary(
      "number",
      (g, x) => g.maximum(x, g.like(x, 0)),
      partials((g, t, { y }) => unless(g, g.le(y, g.like(y, 0)), t)),
    ),
    widensHalves: false,
  },
  gelu: unary(
    "float",
    (g, x) => gated(g, x, erfGate(g, x)),
    slope((g, x) => {
      const density = g.mul(g.exp(g.mul(g.square(x), g.like(x, -0.5))), g.like(x, 1 / Math.sqrt(2 * Math.PI)));
      return gatedSlope(g, x, erfGate(g, x), density);
    }),
  ),
  geluApprox: unary(
    "float",
    (g, x) => gated(g, x, tanhGate(g, x)),
    slope((g, x) => {
      const gate = tanhGate(g, x);
      const inner = parabola(g, x, 1.5 * TANH_GATE_CUBIC, 0.5 * TANH_GATE_LINEAR);
      return gatedSlope(g, x, gate, g.mul(g.sub(g.like(x, 1), g.square(gate)), inner));
    }),
  ),
  sigmoid: unary(
    "float",
    (g, x) => {
      // 1 / (1 + e^-x) would overflow where the result is still a subnormal number.
      const { isNegative, magnitude } = magnitudeOf(g, x);
      const one = g.like(x, 1);
      const decay = g.exp(g.neg(magnitude));
      return g.div(g.where(isNegative, decay, one), g.add(one, decay));
    },
    slope((g, _, y) => g.mul(y, g.sub(g.like(y, 1), y))),
  ),
  silu: unary(
    "float",
    (g, x) => g.mul(x, g.sigmoid(x)),
    slope((g, x, y) => {
      const gate = g.sigmoid(x);
      return g.add(gate, g.mul(y, g.sub(g.like(x, 1), gate)));
    }),
  ),
  softplus: unary(
    "float",
    (g, x) => {
      const linearFrom = g.like(x, SOFTPLUS_LINEAR_FROM);
      const isLinear = g.gt(x, linearFrom);
      return g.where(isLinear, x, g.log1p(g.exp(g.where(isLinear, linearFrom, x))));
    },
    slope((g, x) => g.where(g.gt(x, g.like(x, SOFTPLUS_LINEAR_FROM)), g.like(x, 1), g.sigmoid(x))),
  ),
  mish: unary("float", (g, x) => g.mul(x, g.tanh(g.softplus(x)))),
  hardSigmoid: unary(
    "float",
    (g, x) => g.div(g.clamp(g.add(x, g.like(x, 3)), 0, 6), g.like(x, 6)),
    partials((g, t, { a }) => only(g, isOnRamp(g, a), g.div(t, g.like(a, 6)))),
  ),
  hardSwish: unary("float", (g, x) => g.mul(x, g.hardSigmoid(x))),
  elu: {
    attributes: { alpha: attribute.real },
    arity: 1,
    widensHalves: true,
    infer: ([x]) => requireDomain(x, "float"),
    decompose: (g, [x], { alpha }) => {
      const zero = g.like(x, 0);
      const isPositive = g.gt(x, zero);
      return g.where(isPositive, x, g.mul(g.expm1(g.where(isPositive, zero, x)), g.like(x, alpha)));
    },
  },
  leakyRelu: {
    attributes: { slope: attribute.real },
    arity: 1,
    widensHalves: true,
    infer: ([x]) => requireDomain(x, "float"),
    decompose: (g, [x], { slope }) => g.where(g.gt(x, g.like(x, 0)), x, g.mul(x, g.like(x, slope))),
  },
};

export abstract class ActivationBuilder<V extends Operand> extends MathBuilder<V> {
  /** `max(x, 0)`. */
  relu(x: V): V {
    return this.op({ kind: "relu" }, [x]);
  }

  /** GELU in its exact form, with `erf`. */
  gelu(x: V): V {
    return this.op({ kind: "gelu" }, [x]);
  }

  /** GELU in its `tanh` form. */
  geluApprox(x: V): V {
    return this.op({ kind: "geluApprox" }, [x]);
  }

  /** `1 / (1 + e^-x)`. */
  sigmoid(x: V): V {
    return this.op({ kind: "sigmoid" }, [x]);
  }

  /** `x * sigmoid(x)`. */
  silu(x: V): V {
    return this.op({ kind: "silu" }, [x]);
  }

  /** `log(1 + e^x)`, and `x` itself above 20. */
  softplus(x: V): V {
    return this.op({ kind: "softplus" }, [x]);
  }

  /** `x * tanh(softplus(x))`. */
  mish(x: V): V {
    return this.op({ kind: "mish" }, [x]);
  }

  /** `clamp(x + 3, 0, 6) / 6`. */
  hardSigmoid(x: V): V {
    return this.op({ kind: "hardSigmoid" }, [x]);
  }

  /** `x * hardSigmoid(x)`. */
  hardSwish(x: V): V {
    return this.op({ kind: "hardSwish" }, [x]);
  }

  /** `x` where it is positive, and `alpha * (e^x - 1)` elsewhere. */
  elu(x: V, alpha = 1): V {
    return this.op({ kind: "elu", alpha }, [x]);
  }

  /** `x` where it is positive, and `slope * x` elsewhere. */
  leakyRelu(x: V, slope = 0.01): V {
    return this.op({ kind: "leakyRelu", slope }, [x]);
  }
}
