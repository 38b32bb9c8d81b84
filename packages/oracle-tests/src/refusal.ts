import { DTYPES, DTypeError } from "@rlx/ir";
import type { Device } from "@rlx/runtime";

/** Whether an error is the refusal of a dtype that the device does not claim. Composites may use one internally. */
export function isRefusal(error: unknown, { capabilities }: Device): boolean {
  const missing = DTYPES.filter((dtype) => !capabilities.dtypes.includes(dtype));
  return error instanceof DTypeError && missing.some((dtype) => error.message.endsWith(`has no ${dtype}`));
}
