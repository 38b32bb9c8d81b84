import { Graph, shape } from "@rlx/ir";
import { type Device, type LoadedGraph, load } from "@rlx/runtime";

const DEPTH = 32;
const LEAST_BYTES = 1 << 13;

const graphs = new WeakMap<Device, LoadedGraph>();

/** The concat makes a temporary and the flip a result, and the matmul fills whatever scratch a device packs into. */
function junkGraph(): Graph {
  const g = new Graph("junk");
  const junk = g.input("junk", shape(["rows", DEPTH]));
  const twice = g.concat([junk, junk]);
  const corner = g.narrow(twice, 0, 0, DEPTH);
  g.setOutputs([g.reverse(twice, 0), g.matmul(corner, corner), g.reverse(g.select(twice, 0, 0))]);
  return g;
}

/**
 * Leaves about `bytes` of all-ones in a device's temporaries and dropped results. That is NaN in every float type and
 * not a valid bool, so a kernel that counts on recycled memory being zero gives itself away.
 */
export async function dirtyMemory(device: Device, bytes = LEAST_BYTES): Promise<void> {
  if (!graphs.has(device)) graphs.set(device, load(junkGraph(), device));
  const count = 2 ** Math.ceil(Math.log2(Math.max(bytes, LEAST_BYTES))) / 8;
  const storage = new Float32Array(new Int32Array(count).fill(-1).buffer);
  await graphs.get(device)!.run([device.upload({ dtype: "f32", shape: [count / DEPTH, DEPTH], storage }, "shared")]);
}
