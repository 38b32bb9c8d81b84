import { foldSeed } from "@rlx/nn";
import { type Seed, stack, Tensor } from "@rlx/tensor";

export const SHAPES = ["disc", "ring", "square", "cross"];
export const SIDE = 24;

const NOISE = 0.2;

/** Noisy images `[count, 1, SIDE, SIDE]` of a shape at a random place, size and angle, and each one's index in `SHAPES`. */
export function drawImages(count: number, seed: Seed): { images: Tensor; labels: Tensor } {
  const random = (key: number, low: number, high: number): Tensor =>
    Tensor.randRange([count, 1, 1], foldSeed(seed, key), low, high);
  const pixels = Tensor.arange(SIDE).sub((SIDE - 1) / 2);
  const [across, down] = [pixels.sub(random(0, -3, 3)), pixels.unsqueeze(1).sub(random(1, -3, 3))];
  const [radius, angle] = [random(2, 5, 8), random(3, 0, Math.PI)];
  const x = across.mul(angle.cos()).add(down.mul(angle.sin())).abs();
  const y = down.mul(angle.cos()).sub(across.mul(angle.sin())).abs();

  // How far outside each shape a pixel is.
  const [disc, box] = [x.square().add(y.square()).sqrt().sub(radius), x.maximum(y).sub(radius)];
  const distances = [disc, disc.add(1).abs().sub(1), box.add(1).abs().sub(1), box.maximum(x.minimum(y).sub(1))];

  const labels = Tensor.randInt([count], foldSeed(seed, 4), 0, SHAPES.length, "i32");
  const chosen = stack(distances, 1).gatherNd(labels.unsqueeze(1), 1);
  const ink = chosen.neg().add(0.5).clamp(0, 1).unsqueeze(1);
  return { images: ink.add(Tensor.randnStd(ink.shape, foldSeed(seed, 5), 0, NOISE)), labels };
}
