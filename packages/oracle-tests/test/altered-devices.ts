import { DTYPES } from "@rlx/ir";
import type { Device, DeviceTensor, Plan } from "@rlx/runtime";

/** A device with some members replaced. */
export const altered = (device: Device, changes: Partial<Device>): Device => ({
  info: device.info,
  capabilities: device.capabilities,
  upload: device.upload.bind(device),
  read: device.read.bind(device),
  readSync: device.readSync?.bind(device),
  prepare: device.prepare.bind(device),
  close: device.close.bind(device),
  ...changes,
});

/** A device whose results pass through `change`. */
export const withResults = (device: Device, change: (results: DeviceTensor[], plan: Plan<number>) => DeviceTensor[]) =>
  altered(device, {
    prepare(plan) {
      const executable = device.prepare(plan);
      return { runSync: (args) => change(executable.runSync(args), plan) };
    },
  });

/** It has no f64 and no readSync, and keeps its faults to itself until they are read. */
export function likeAGpu(device: Device): Device {
  const hidden = new WeakMap<DeviceTensor, DeviceTensor>();
  const hide = (tensor: DeviceTensor) => {
    const handle = { dtype: tensor.dtype, shape: tensor.shape };
    hidden.set(handle, tensor);
    return handle;
  };
  return altered(device, {
    capabilities: { ...device.capabilities, dtypes: DTYPES.filter((dtype) => dtype !== "f64") },
    upload: (tensor, ownership) => hide(device.upload(tensor, ownership)),
    read: async (tensor, ownership) => device.read(hidden.get(tensor)!, ownership),
    readSync: undefined,
    prepare(plan) {
      const executable = device.prepare(plan);
      return { runSync: (args) => executable.runSync(args.map((arg) => hidden.get(arg)!)).map(hide) };
    },
  });
}
