import { compose, embedding, layerNorm, normal, type ParamsOf, sequential } from "@rlx/nn";
import type { Tensor } from "@rlx/tensor";
import { transformerBlock, WEIGHT_STD } from "../transformer.ts";

export interface Sizes {
  readonly vocabulary: number;
  readonly width: number;
  readonly heads: number;
  readonly layers: number;
  /** How many tokens the model can see. */
  readonly context: number;
}

export type Model = ReturnType<typeof gptModel>;
export type Weights = ParamsOf<Model>;

/** From token ids `[batch, length]` to the logits of each next token, `[batch, length, vocabulary]`. */
export function gptModel({ vocabulary, width, heads, layers, context }: Sizes) {
  const weightInit = normal({ std: WEIGHT_STD });
  const parts = {
    tokens: embedding(vocabulary, width, { weightInit }),
    positions: embedding(context, width, { weightInit }),
    blocks: sequential(Array.from({ length: layers }, () => transformerBlock(width, heads, layers))),
    norm: layerNorm(width, { bias: false }),
  };
  return compose(parts, ({ tokens, positions, blocks, norm }, ids) => {
    const x = tokens(ids).add(positions.params.weight.narrow(0, 0, ids.dims[1]!));
    return norm(blocks(x)).matmul(tokens.params.weight.transpose());
  });
}

/** The mean cross-entropy of each token but the first in `[batch, length + 1]`, given those before it. */
export function nextTokenLoss(model: Model, weights: Weights, windows: Tensor): Tensor {
  const [ids, nextIds] = [windows.slice(null, [0, -1]), windows.slice(null, [1, null])];
  return model.apply(weights, ids).crossEntropy(nextIds).mean();
}
