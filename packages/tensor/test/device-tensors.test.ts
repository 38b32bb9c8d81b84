import { expect, test } from "vitest";
import { fromDeviceTensor, Tensor, toDeviceTensor } from "../src/index.ts";
import { watchedDevice } from "./devices.ts";

test("a tensor goes to a device's own form and back without crossing the host", async () => {
  const device = watchedDevice({ waits: true });
  const held = await toDeviceTensor(Tensor.from([1, 2]).to(device).neg(), device);
  const back = fromDeviceTensor(device, held);
  expect(await toDeviceTensor(back, device)).toBe(held);
  expect(device.reads).toEqual([]);
  expect(await back.toArrayAsync()).toEqual([-1, -2]);
});
