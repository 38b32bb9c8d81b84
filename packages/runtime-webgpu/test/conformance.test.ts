import { describeDevice } from "@rlx/oracle-tests";
import { webgpu } from "../src/node.ts";
import { describeOnGpu } from "./adapter.ts";

describeOnGpu("with the adapter's limits", () => describeDevice("webgpu", () => webgpu(), { randomGraphs: 40 }));
