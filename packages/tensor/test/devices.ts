import { type Device, type DeviceTensor, type Ownership, type Plan, reference } from "@rlx/runtime";
import { beforeEach } from "vitest";
import { setDefaultDevice } from "../src/index.ts";

/** The reference device, keeping a record of what it is asked to do. */
export interface WatchedDevice extends Device {
  readonly prepared: Plan<number>[];
  readonly runs: { readonly plan: Plan<number>; readonly args: readonly DeviceTensor[] }[];
  readonly uploads: Ownership[];
  readonly reads: Ownership[];
}

/** With `waits`, it is like a GPU: it cannot be read synchronously, and earlier runs may end after later ones. */
export function watchedDevice({ name = "watched", waits = false } = {}): WatchedDevice {
  const inner = reference();
  const pause = (turns: number) => new Promise((resolve) => setTimeout(resolve, turns));
  const device: WatchedDevice = {
    ...inner,
    info: { name },
    prepared: [],
    runs: [],
    uploads: [],
    reads: [],
    upload(tensor, ownership) {
      device.uploads.push(ownership);
      return inner.upload(tensor, ownership);
    },
    read(tensor, ownership) {
      device.reads.push(ownership);
      return inner.read(tensor, ownership);
    },
    readSync: waits
      ? undefined
      : (tensor, ownership) => {
          device.reads.push(ownership);
          return inner.readSync!(tensor, ownership);
        },
    prepare(plan) {
      device.prepared.push(plan);
      const executable = inner.prepare(plan);
      const runSync = (args: readonly DeviceTensor[]): DeviceTensor[] => {
        device.runs.push({ plan, args });
        return executable.runSync(args);
      };
      const run = async (args: readonly DeviceTensor[]): Promise<DeviceTensor[]> => {
        const results = runSync(args);
        await pause((3 * device.runs.length) % 5);
        return results;
      };
      return waits ? { runSync, run } : { runSync };
    },
  };
  return device;
}

/** Gives each test of a file a new default device. */
export function useWatchedDevice(): () => WatchedDevice {
  let device: WatchedDevice;
  beforeEach(() => {
    device = watchedDevice();
    setDefaultDevice(device);
  });
  return () => device;
}

/** The kinds of a graph's nodes, in order. */
export function kindsOf(graph: Plan["source"]): string[] {
  return graph.nodes.map((node) => node.op.kind);
}
