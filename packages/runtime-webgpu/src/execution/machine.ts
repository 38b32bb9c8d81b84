import { DeviceError, type RlxError, type StoredTensor } from "@rlx/ir";
import type { DeviceTensor, Ownership } from "@rlx/runtime";
import type { Target } from "../target.ts";
import { Pipelines } from "./pipelines.ts";
import { Pool } from "./pool.ts";
import { Queue } from "./queue.ts";
import { GpuTensor, Outcome, slotFor } from "./tensor.ts";

/** What all the plans and tensors of one device share. */
export class Machine {
  dispatches = 0;
  readonly gpu: GPUDevice;
  readonly target: Target;
  readonly pool: Pool;
  readonly queue: Queue;
  readonly pipelines: Pipelines;

  constructor(gpu: GPUDevice, target: Target) {
    this.gpu = gpu;
    this.target = target;
    this.pool = new Pool(gpu, target.bufferBytes);
    this.queue = new Queue(gpu, this.pool);
    this.pipelines = new Pipelines(gpu, target);
  }

  own(tensor: DeviceTensor): GpuTensor {
    if (!(tensor instanceof GpuTensor) || tensor.slot.pool !== this.pool) {
      throw new DeviceError("webgpu: cannot use a tensor of another device");
    }
    if (tensor.slot.isDropped) throw new DeviceError("webgpu: cannot use a tensor that was donated");
    return tensor;
  }

  upload({ dtype, shape, storage }: StoredTensor, ownership: Ownership): GpuTensor {
    const { gpu, queue } = this;
    const slot = slotFor(this.pool, dtype, shape);
    const view = new Uint8Array(storage.buffer, storage.byteOffset, storage.byteLength);
    // Dawn's binding cannot read shared memory.
    const isUsable = view.buffer instanceof ArrayBuffer && (ownership === "shared" || queue.isClear);
    const bytes = (isUsable ? view : view.slice()) as Uint8Array<ArrayBuffer>;
    const encode = (): undefined => {
      const whole = bytes.length - (bytes.length % 4);
      if (whole > 0) gpu.queue.writeBuffer(slot.block.buffer, 0, bytes, 0, whole);
      if (whole === bytes.length) return;
      gpu.queue.writeBuffer(
        slot.block.buffer,
        whole,
        Uint8Array.from({ length: 4 }, (_, i) => bytes[whole + i] ?? 0),
      );
    };
    const faults = queue.enqueue({ slots: [slot], encode }).then(
      () => undefined,
      (error: RlxError) => [error],
    );
    return new GpuTensor(dtype, shape, slot, new Outcome(faults), 0);
  }

  async read({ slot, outcome, place }: GpuTensor): Promise<ArrayBuffer> {
    const reading = this.queue.enqueue({ slots: [slot], encode: () => ({ from: slot.block, bytes: slot.bytes }) });
    const [faults] = await Promise.all([outcome.faults, reading.catch(() => undefined)]);
    if (faults?.[place]) throw faults[place];
    return (await reading)!;
  }
}
