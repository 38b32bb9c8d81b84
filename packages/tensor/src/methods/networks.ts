import type { AttentionOptions as AttentionOptionsOf, RopeOptions } from "@rlx/ir";
import { isFloat } from "@rlx/ir";
import { lazy, varying } from "../lazy/builder.ts";
import { dimOrNode, floating, optionalNode, promoteAll } from "../operands.ts";
import { checkOptions } from "../options.ts";
import { floatType } from "../promotion.ts";
import type { Tensor } from "../tensor.ts";
import { nodeOf } from "./base.ts";
import { Indexing } from "./indexing.ts";

/** The mask is a tensor, and `keyLength` a number or a rank-0 integer tensor. */
export type AttentionOptions = AttentionOptionsOf<Tensor>;

/** The layers of a transformer. */
export abstract class Networks extends Indexing {
  /** NumPy's matmul: the axes before the last two broadcast, and either operand may be a vector. */
  matmul(other: Tensor): Tensor {
    return this.derive(lazy.matmul(...promoteAll([this.node, nodeOf("matmul", other)])));
  }

  /** `exp(x)`, scaled to sum to 1 along an axis. */
  softmax(axis = -1): Tensor {
    return this.derive(lazy.softmax(floating(this.node), axis));
  }

  /** The logarithm of `softmax`, without underflow. */
  logSoftmax(axis = -1): Tensor {
    return this.derive(lazy.logSoftmax(floating(this.node), axis));
  }

  /** Gives the last axis mean 0 and variance 1, then multiplies by `gamma` and adds `beta`. */
  layerNorm(gamma?: Tensor | null, beta?: Tensor | null, eps = 1e-5): Tensor {
    const operands = promoteAll(
      [this.node, optionalNode("layerNorm", gamma), optionalNode("layerNorm", beta)],
      floatType,
    );
    return this.derive(lazy.layerNorm(...operands, eps));
  }

  /** Divides the last axis by its root mean square, then multiplies by `gamma`. */
  rmsNorm(gamma?: Tensor | null, eps = 1e-5): Tensor {
    return this.derive(lazy.rmsNorm(...promoteAll([this.node, optionalNode("rmsNorm", gamma)], floatType), eps));
  }

  /** One loss for each row of these logits, whose last axis runs over the classes. */
  crossEntropy(classIds: Tensor): Tensor {
    return this.derive(lazy.crossEntropy(floating(this.node), nodeOf("crossEntropy", classIds)));
  }

  /** Attention of these queries on `[..., heads, length, dim]`. A row whose keys are all hidden gives zeros. */
  attention(k: Tensor, v: Tensor, options: AttentionOptions = {}): Tensor {
    checkOptions("attention", options, ["causal", "window", "mask", "scale", "keyLength"]);
    const operands = promoteAll([this.node, nodeOf("attention", k), nodeOf("attention", v)], floatType);
    const given = optionalNode("attention", options.mask);
    const mask = given && isFloat(given.shape.dtype) ? lazy.cast(given, operands[0].shape.dtype) : given;
    const keyLength = options.keyLength === undefined ? undefined : dimOrNode(options.keyLength);
    return this.derive(varying.attention(...operands, { ...options, mask, keyLength }));
  }

  /** Rotary position embedding on `[..., length, dim]`, with tables of `[length, dim / 2]`. */
  rope(cos: Tensor, sin: Tensor, options?: RopeOptions): Tensor {
    checkOptions("rope", options, ["interleaved"]);
    return this.derive(
      lazy.rope(...promoteAll([this.node, nodeOf("rope", cos), nodeOf("rope", sin)], floatType), options),
    );
  }
}
