import { LruCache } from "@rlx/runtime";
import type { Dispatch } from "../wgsl/shader.ts";
import type { Machine } from "./machine.ts";
import type { Pipeline } from "./pipelines.ts";
import type { Block } from "./pool.ts";

/** Tensors go round a few pooled buffers, so a dispatch meets the same sets again. */
const MOST_BIND_GROUPS = 16;

/** The most that any device asks a uniform binding's offset to be a multiple of, in words. */
const UNIFORM_ALIGNMENT = 64;

/** The uniforms of several dispatches in one array, with the byte offset of each. */
export function packUniforms(dispatches: readonly Dispatch[]): { words: Int32Array; offsets: Map<Dispatch, number> } {
  const offsets = new Map<Dispatch, number>();
  let end = 0;
  for (const dispatch of dispatches) {
    offsets.set(dispatch, 4 * end);
    end += UNIFORM_ALIGNMENT * Math.ceil(dispatch.uniforms.length / UNIFORM_ALIGNMENT);
  }
  const words = new Int32Array(end);
  for (const [{ uniforms }, offset] of offsets) words.set(uniforms, offset / 4);
  return { words, offsets };
}

/** A dispatch with its pipeline, and the bind groups that it has used. */
export class Launch {
  readonly dispatch: Dispatch;
  readonly pipeline: Pipeline;
  private readonly machine: Machine;
  private readonly uniformOffset: number;
  private readonly bindGroups = new LruCache<string, GPUBindGroup>(MOST_BIND_GROUPS);

  constructor(machine: Machine, dispatch: Dispatch, uniformOffset: number) {
    this.machine = machine;
    this.dispatch = dispatch;
    this.uniformOffset = uniformOffset;
    this.pipeline = machine.pipelines.obtain(dispatch);
  }

  /** The pipeline must have compiled. */
  encode(pass: GPUComputePassEncoder, uniforms: Block, blockOf: (buffer: number) => Block): void {
    const { dispatch, pipeline } = this;
    const blocks = dispatch.windows.map(({ buffer }) => blockOf(buffer));
    let key = String(uniforms.id);
    for (const { id } of blocks) key += ` ${id}`;
    const bindGroup = this.bindGroups.obtain(key, () => {
      const size = 16 * Math.ceil(dispatch.uniforms.length / 4);
      return this.machine.pipelines.bind(
        dispatch,
        pipeline,
        { buffer: uniforms.buffer, offset: this.uniformOffset, size },
        blocks,
      );
    });
    pass.setPipeline(pipeline.compiled!);
    pass.setBindGroup(0, bindGroup);
    pass.dispatchWorkgroups(...dispatch.grid);
  }
}
