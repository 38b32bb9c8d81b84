import type { Checks } from "../check.ts";
import { faultChecks } from "./faults.ts";
import { lifetimeChecks } from "./lifetime.ts";
import { memoryChecks } from "./memory.ts";
import { typeChecks } from "./types.ts";

/** What the `Device` interface promises, apart from right arithmetic. */
export const contractChecks: Checks = { ...memoryChecks, ...typeChecks, ...faultChecks, ...lifetimeChecks };
