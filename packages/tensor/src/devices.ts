import { DeviceError } from "@rlx/ir";
import { type Device, requireDevice } from "@rlx/runtime";
import { cpu } from "@rlx/runtime-cpu";

let current: Device | undefined;

/** Where tensors that were never placed are computed: `cpu()`, unless `setDefaultDevice` said otherwise. */
export function defaultDevice(): Device {
  current ??= cpu();
  return current;
}

/** Sets where tensors that were never placed are computed from now on. */
export function setDefaultDevice(device: Device): void {
  requireDevice("setDefaultDevice", device);
  current = device;
}

/** The placement of something made from tensors placed on `a` and `b`. */
export function sharedDevice(caller: string, a: Device | undefined, b: Device | undefined): Device | undefined {
  if (a === undefined || b === undefined || a === b) return a ?? b;
  throw new DeviceError(
    `${caller}: the tensors are on different devices (${a.info.name} and ${b.info.name}); move one with to(device)`,
  );
}
