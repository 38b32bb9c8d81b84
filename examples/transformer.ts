import { compose, layerNorm, linear, normal } from "@rlx/nn";
import type { Tensor } from "@rlx/tensor";

export const WEIGHT_STD = 0.02;

/** One pre-norm block of a GPT that has `layers` of them, on `[batch, length, width]`. */
export function transformerBlock(width: number, heads: number, layers = 1) {
  const dense = (inputs: number, outputs: number, std: number) =>
    linear(inputs, outputs, { bias: false, weightInit: normal({ std }) });
  // Every block adds twice to the same stream, whose variance should not grow with their number.
  const residualStd = WEIGHT_STD / Math.sqrt(2 * layers);
  const parts = {
    norm1: layerNorm(width, { bias: false }),
    qkv: dense(width, 3 * width, WEIGHT_STD),
    out: dense(width, width, residualStd),
    norm2: layerNorm(width, { bias: false }),
    up: dense(width, 4 * width, WEIGHT_STD),
    down: dense(4 * width, width, residualStd),
  };
  return compose(parts, ({ norm1, qkv, out, norm2, up, down }, x) => {
    const attended = x.add(out(selfAttention(qkv(norm1(x)), heads)));
    return attended.add(down(up(norm2(attended)).gelu()));
  });
}

function selfAttention(projected: Tensor, heads: number): Tensor {
  const [batch, length] = projected.dims;
  const split = projected.reshape([batch!, length!, 3, heads, -1]);
  const part = (index: number): Tensor => split.select(2, index).swapAxes(1, 2);
  return part(0).attention(part(1), part(2), { causal: true }).swapAxes(1, 2).flatten(2);
}
