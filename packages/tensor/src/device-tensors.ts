import { shape } from "@rlx/ir";
import type { Device, DeviceTensor } from "@rlx/runtime";
import { requireDevice } from "@rlx/runtime";
import { Contents } from "./lazy/contents.ts";
import { contentsOfAsync } from "./lazy/evaluate.ts";
import { LazyNode } from "./lazy/node.ts";
import { readable } from "./lazy/stand-ins.ts";
import { nodeOf } from "./methods/base.ts";
import { Tensor } from "./tensor.ts";

// For code that runs loaded graphs itself, so that its data need not cross the host.

/** The tensor's elements on a device, computed and moved if need be. They must not be donated to a run. */
export async function toDeviceTensor(tensor: Tensor, device: Device): Promise<DeviceTensor> {
  requireDevice("toDeviceTensor", device);
  return (await contentsOfAsync(readable(nodeOf("toDeviceTensor", tensor)))).onAsync(device);
}

/** A tensor for elements that are on a device already. It is not placed, so it follows the tensors that it meets. */
export function fromDeviceTensor(device: Device, tensor: DeviceTensor): Tensor {
  requireDevice("fromDeviceTensor", device);
  return new Tensor(LazyNode.holding(shape(tensor.shape, tensor.dtype), Contents.fromDevice(device, tensor)));
}
