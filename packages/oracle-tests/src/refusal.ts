import { DTYPES, DTypeError } from "@rlx/ir";
import type { Device } from "@rlx/runtime";

/** Whether an error is the refusal of a dtype that the device does not claim. Composites may use one internally. */
export function isRefusal(error: unknown, { capabilities }: Device): boolean {
  const missing = DTYPES.filter((dtype) => !capabilities.dtypes.includes(dtype));
  return error instanceof DTypeError && missing.some((dtype) => error.message.endsWith(`has no ${dtype}`));
}

/**
 * Lets a check end in the refusal of an unclaimed dtype. GPUs have no f64, so no op may need it on the quiet: only
 * a check that asks for f64 may be refused for it.
 */
export async function unlessRefused(device: Device, asksForF64: boolean, check: () => Promise<void>): Promise<void> {
  try {
    await check();
  } catch (error) {
    if (!isRefusal(error, device) || (!asksForF64 && String(error).endsWith("f64"))) throw error;
  }
}
