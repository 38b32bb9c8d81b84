import { DataError, DeviceError } from "@rlx/ir";
import { expect, test } from "vitest";
import { describeOnGpu, sharedDevice, withDefaultLimits } from "./adapter.ts";
import { type Build, expectAsOnCpu, run } from "./compare.ts";

const times = <T>(count: number, make: (i: number) => T): T[] => Array.from({ length: count }, (_, i) => make(i));

const MANY_BUFFERS: Record<string, Build> = {
  "a sum of 100 tensors": (g, x) => times(100, () => x([3, 5])).reduce((a, b) => g.add(a, b)),
  "a concat of 100 tensors": (g, x) => g.concat(times(100, () => x([3], "i16"))),
  "20 outputs of one chain": (g, x) => {
    let link = x([5]);
    return times(20, () => {
      link = g.add(g.abs(link), x([5]));
      return link;
    });
  },
  "a reduction between many operands": (g, x) => {
    const more = (start) => times(9, (i) => x(i % 2 ? [5, 1] : [5, 7])).reduce((a, b) => g.sub(a, b), start);
    const before = more(x([5, 7]));
    return more(g.mul(before, g.sum(before, [1], true)));
  },
  "an epilogue with 12 operands": (g, x) =>
    times(12, () => x([18])).reduce((a, b) => g.sub(a, b), g.matmul(x([17, 20]), x([20, 18]))),
  "a scatter of a sum of 12 tensors": (g, x) => {
    const updates = times(12, () => x([50])).reduce((a, b) => g.add(a, b));
    return g.scatterElements(x([9]), x([50], "i32"), updates, 0, "add");
  },
};

describeOnGpu("within WebGPU's default limits", () => {
  const device = sharedDevice(withDefaultLimits);

  test.each(Object.entries(MANY_BUFFERS))("%s", (_, build) => expectAsOnCpu(device(), build));

  test("a fault is traced through a kernel that was cut up", async () => {
    const quotients: Build = (g, x) => times(12, (n) => x([4], "i32", () => n - 5)).reduce((a, b) => g.div(a, b));
    await expect(run(device(), quotients)).rejects.toThrow(DataError);
  });

  test("more workgroups than fit one dimension", () =>
    expectAsOnCpu(device(), (g, x) => g.add(x([2901, 1], "i32"), x([2901], "i32"))));

  test("a tensor that is larger than one binding is written and read", async () => {
    const count = 2 ** 25 + 4096;
    const [all] = await run(device(), (g) => g.iota(count));
    const picked = [0, 2 ** 25 - 1, 2 ** 25, count - 1];
    expect(picked.map((place) => all.data[place])).toEqual(picked);
    const [gathered] = await run(device(), (g, x) =>
      g.gather(
        x([count], "i32", (i) => i),
        x([4], "i32", (i) => picked[i]),
        0,
      ),
    );
    expect([...gathered.data]).toEqual(picked);
  });

  test("a tensor that is larger than any buffer is refused by name", async () => {
    const running = run(device(), (g, x) => g.expand(x([]), [2 ** 26 + 1]));
    await expect(running).rejects.toThrow(DeviceError);
    await expect(running).rejects.toThrow(
      "f32[67108865] takes 268435460 bytes, and one buffer of this device may hold 268435456",
    );
  });
});
