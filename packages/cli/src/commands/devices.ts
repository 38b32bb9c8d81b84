import { DeviceError } from "@rlx/ir";
import { DEVICE_NAMES, describeDevice, openDevice } from "../device.ts";
import { type Report, section } from "../report.ts";

export async function devices(): Promise<Report> {
  const found = [];
  for (const name of DEVICE_NAMES) {
    try {
      const device = await openDevice({ device: name });
      found.push({ name, available: true, description: describeDevice(device), info: device.info });
      device.close();
    } catch (error) {
      if (!(error instanceof DeviceError)) throw error;
      found.push({ name, available: false, description: error.message });
    }
  }
  const rows = found.map(({ name, available, description }) => [name, available ? "on" : "off", description]);
  return { data: found, text: section("Devices", rows) };
}
