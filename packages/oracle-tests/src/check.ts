import type { Device } from "@rlx/runtime";

/** Makes a new device on each call. */
export type OpenDevice = () => Device | Promise<Device>;

/** One test of a device, which is also the default one for tensors while it runs. */
export type Check = (device: Device, open: OpenDevice) => Promise<void>;

/** Checks by their titles. */
export type Checks = Readonly<Record<string, Check>>;
