import type {
  AvgPoolOptions,
  ConvOptions as ConvOptionsOf,
  ConvTransposeOptions as ConvTransposeOptionsOf,
  Dim,
  MaxPoolOptions,
  PerAxis,
  ResizeOptions,
} from "@rlx/ir";
import { lazy } from "../lazy/builder.ts";
import type { LazyNode } from "../lazy/node.ts";
import { floating, optionalNode, promoteAll } from "../operands.ts";
import { checkOptions } from "../options.ts";
import type { Tensor } from "../tensor.ts";
import { nodeOf } from "./base.ts";
import { Networks } from "./networks.ts";

/** The bias is a tensor. */
export type ConvOptions = ConvOptionsOf<Tensor>;

/** The bias is a tensor. */
export type ConvTransposeOptions = ConvTransposeOptionsOf<Tensor>;

const MAX_POOL_OPTIONS = ["stride", "padding", "dilation"] as const;
const AVG_POOL_OPTIONS = [...MAX_POOL_OPTIONS, "countPadding"] as const;
const CONV_OPTIONS = ["stride", "padding", "dilation", "bias", "groups"] as const;
const CONV_TRANSPOSE_OPTIONS = [...CONV_OPTIONS, "outputPadding"] as const;

/** Convolution, pooling and resizing, in PyTorch's layouts. */
export abstract class Images extends Networks {
  /** Convolves `[batch, channels, length]` with `[outputs, channels / groups, ...kernel]`. */
  conv1d(weight: Tensor, options: ConvOptions = {}): Tensor {
    return this.derive(lazy.conv1d(...this.convolution("conv1d", weight, options, CONV_OPTIONS)));
  }

  /** Convolves `[batch, channels, height, width]` with `[outputs, channels / groups, ...kernel]`. */
  conv2d(weight: Tensor, options: ConvOptions = {}): Tensor {
    return this.derive(lazy.conv2d(...this.convolution("conv2d", weight, options, CONV_OPTIONS)));
  }

  /** Convolves `[batch, channels, depth, height, width]` with `[outputs, channels / groups, ...kernel]`. */
  conv3d(weight: Tensor, options: ConvOptions = {}): Tensor {
    return this.derive(lazy.conv3d(...this.convolution("conv3d", weight, options, CONV_OPTIONS)));
  }

  /** The transpose of `conv1d`, with a weight of `[channels, outputs / groups, ...kernel]`. */
  convTranspose1d(weight: Tensor, options: ConvTransposeOptions = {}): Tensor {
    return this.derive(
      lazy.convTranspose1d(...this.convolution("convTranspose1d", weight, options, CONV_TRANSPOSE_OPTIONS)),
    );
  }

  /** The transpose of `conv2d`, with a weight of `[channels, outputs / groups, ...kernel]`. */
  convTranspose2d(weight: Tensor, options: ConvTransposeOptions = {}): Tensor {
    return this.derive(
      lazy.convTranspose2d(...this.convolution("convTranspose2d", weight, options, CONV_TRANSPOSE_OPTIONS)),
    );
  }

  /** The transpose of `conv3d`, with a weight of `[channels, outputs / groups, ...kernel]`. */
  convTranspose3d(weight: Tensor, options: ConvTransposeOptions = {}): Tensor {
    return this.derive(
      lazy.convTranspose3d(...this.convolution("convTranspose3d", weight, options, CONV_TRANSPOSE_OPTIONS)),
    );
  }

  /** The greatest element of each window of `[batch, channels, length]`. */
  maxPool1d(size: PerAxis, options?: MaxPoolOptions): Tensor {
    return this.derive(lazy.maxPool1d(this.node, size, checkOptions("maxPool1d", options, MAX_POOL_OPTIONS)));
  }

  /** The greatest element of each window of `[batch, channels, height, width]`. */
  maxPool2d(size: PerAxis, options?: MaxPoolOptions): Tensor {
    return this.derive(lazy.maxPool2d(this.node, size, checkOptions("maxPool2d", options, MAX_POOL_OPTIONS)));
  }

  /** The greatest element of each window of `[batch, channels, depth, height, width]`. */
  maxPool3d(size: PerAxis, options?: MaxPoolOptions): Tensor {
    return this.derive(lazy.maxPool3d(this.node, size, checkOptions("maxPool3d", options, MAX_POOL_OPTIONS)));
  }

  /** The mean of each window of `[batch, channels, length]`. */
  avgPool1d(size: PerAxis, options?: AvgPoolOptions): Tensor {
    return this.derive(lazy.avgPool1d(floating(this.node), size, checkOptions("avgPool1d", options, AVG_POOL_OPTIONS)));
  }

  /** The mean of each window of `[batch, channels, height, width]`. */
  avgPool2d(size: PerAxis, options?: AvgPoolOptions): Tensor {
    return this.derive(lazy.avgPool2d(floating(this.node), size, checkOptions("avgPool2d", options, AVG_POOL_OPTIONS)));
  }

  /** The mean of each window of `[batch, channels, depth, height, width]`. */
  avgPool3d(size: PerAxis, options?: AvgPoolOptions): Tensor {
    return this.derive(lazy.avgPool3d(floating(this.node), size, checkOptions("avgPool3d", options, AVG_POOL_OPTIONS)));
  }

  /** Resamples the last axes, one for each of `sizes`, by the nearest element unless told. */
  resize(sizes: readonly Dim[], options: ResizeOptions = {}): Tensor {
    checkOptions("resize", options, ["mode", "alignCorners"]);
    return this.derive(lazy.resize(options.mode === "linear" ? floating(this.node) : this.node, sizes, options));
  }

  private convolution<Options extends ConvOptions>(
    op: string,
    weight: Tensor,
    options: Options,
    known: readonly (keyof Options & string)[],
  ): [LazyNode, LazyNode, Omit<Options, "bias"> & { bias?: LazyNode }] {
    checkOptions(op, options, known);
    const [x, kernel, bias] = promoteAll([this.node, nodeOf(op, weight), optionalNode(op, options.bias)]);
    return [x, kernel, { ...options, bias }];
  }
}
