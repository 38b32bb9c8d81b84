import type { Builder } from "../builder/builder.ts";
import * as attribute from "../ops/attributes.ts";
import { requireDomain } from "../ops/checks.ts";
import type { Composites, NoAttributes, Operand } from "../ops/definition.ts";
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

export const activationOps: Composites<ActivationOps> = {
  relu: { ...unary("number", (g, x) => g.maximum(x, g.like(x, 0))), widensHalves: false },
  gelu: unary("float", (g, x) => gated(g, x, g.erf(g.mul(x, g.like(x, Math.SQRT1_2))))),
  geluApprox: unary("float", (g, x) => {
    const slope = Math.sqrt(2 / Math.PI);
    const cubic = g.mul(x, g.add(g.mul(g.square(x), g.like(x, 0.044715 * slope)), g.like(x, slope)));
    return gated(g, x, g.tanh(cubic));
  }),
  sigmoid: unary("float", (g, x) => {
    // 1 / (1 + e^-x) would overflow where the result is still a subnormal number.
    const { isNegative, magnitude } = magnitudeOf(g, x);
    const one = g.like(x, 1);
    const decay = g.exp(g.neg(magnitude));
    return g.div(g.where(isNegative, decay, one), g.add(one, decay));
  }),
  silu: unary("float", (g, x) => g.mul(x, g.sigmoid(x))),
  softplus: unary("float", (g, x) => {
    const linearFrom = g.like(x, 20);
    const isLinear = g.gt(x, linearFrom);
    return g.where(isLinear, x, g.log1p(g.exp(g.where(isLinear, linearFrom, x))));
  }),
  mish: unary("float", (g, x) => g.mul(x, g.tanh(g.softplus(x)))),
  hardSigmoid: unary("float", (g, x) => g.div(g.clamp(g.add(x, g.like(x, 3)), 0, 6), g.like(x, 6))),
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
