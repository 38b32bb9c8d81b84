import type { Tensor } from "@rlx/tensor";

/** A layer with no bias. A linear layer's weight is `[outputs, inputs]`, as in PyTorch. */
export interface Layer {
  readonly weight: Tensor;
}

export interface Block {
  readonly norm1: Layer;
  readonly qkv: Layer;
  readonly out: Layer;
  readonly norm2: Layer;
  readonly up: Layer;
  readonly down: Layer;
}

/** A transpose is only a view: it becomes part of the matmul's kernel, as do the ops that follow. */
export function linear(x: Tensor, { weight }: Layer): Tensor {
  return x.matmul(weight.transpose());
}

/** One pre-norm block of a GPT, on `[batch, length, width]`. */
export function transformerBlock(x: Tensor, block: Block, heads: number): Tensor {
  const attended = x.add(selfAttention(x.layerNorm(block.norm1.weight), block, heads));
  return attended.add(feedForward(attended.layerNorm(block.norm2.weight), block));
}

function selfAttention(x: Tensor, { qkv, out }: Block, heads: number): Tensor {
  const [batch, length] = x.dims;
  const projected = linear(x, qkv).reshape([batch!, length!, 3, heads, -1]);
  const part = (index: number): Tensor => projected.select(2, index).swapAxes(1, 2);
  const [q, k, v] = [part(0), part(1), part(2)];
  return linear(q.attention(k, v, { causal: true }).swapAxes(1, 2).flatten(2), out);
}

function feedForward(x: Tensor, { up, down }: Block): Tensor {
  return linear(linear(x, up).gelu(), down);
}
