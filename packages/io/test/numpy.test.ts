import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DTYPES, FormatError } from "@rlx/ir";
import { reference } from "@rlx/runtime";
import { setDefaultDevice, Tensor } from "@rlx/tensor";
import { describe, expect, test } from "vitest";
import { encodeNpy, encodeNpz, loadNpy, loadNpz, saveNpy, saveNpz, unflatten } from "../src/node.ts";
import { CUBE, fixture, fixturePath, plain, scratchFolder } from "./files.ts";

setDefaultDevice(reference());

const LFS_POINTER = Buffer.from("version https://git-lfs.github.com/spec/v1\n");

const npy = (fields: string, hex = "") =>
  Buffer.from(
    `\x93NUMPY\x01\0${String.fromCharCode(fields.length)}\0${fields}${Buffer.from(hex, "hex").toString("latin1")}`,
    "latin1",
  );
const typed = (descr: string, shape = "1,", hex = "") =>
  npy(`{'descr': ${descr}, 'fortran_order': False, 'shape': (${shape}), }`, hex);

/** Every cut is refused, and every changed byte gives a result or a FormatError. */
async function expectRobust(load: (bytes: Uint8Array) => Promise<unknown>, bytes: Uint8Array) {
  for (let i = 0; i < bytes.length; i++) {
    await expect(load(bytes.subarray(0, i))).rejects.toThrow(FormatError);
    await load(bytes.with(i, bytes[i]! ^ 0x55)).catch((error) => expect(error).toBeInstanceOf(FormatError));
  }
}

describe(".npy", () => {
  test.each(["plain.npy", "version2.npy", "version3.npy"])("reads NumPy's %s", async (name) => {
    expect(plain(await loadNpy(fixturePath(name)))).toEqual(plain(Tensor.from(CUBE)));
  });

  test("reads the headers of Python 2 and of other writers", async () => {
    const bytes = npy('{"shape":(1L,2L),"fortran_order":False,"descr":"=u1"}', "0102");
    expect((await loadNpy(bytes)).toArray()).toEqual([[1, 2]]);
  });

  test("writes NumPy's bytes", async () => {
    expect(await encodeNpy(Tensor.from(CUBE))).toEqual(fixture("plain.npy"));
    const path = join(scratchFolder(), "x.npy");
    for (const tensor of [Tensor.from(2n), Tensor.from([true]), Tensor.zeros([0, 2], "f16")]) {
      await saveNpy(path, tensor);
      expect(plain(await loadNpy(path))).toEqual(plain(tensor));
    }
    await expect(encodeNpy(Tensor.ones([1], "bf16"))).rejects.toThrow(/NumPy has no bf16/);
  });

  test.each([
    [/Git LFS pointer/, LFS_POINTER],
    [/HTML page/, Buffer.from("\ufeff<html>")],
    [/loadNpz reads/, fixture("plain.npz")],
    [/magic string/, Buffer.from("1,2,3\n4,5,6\n")],
    [/version is 4.0/, fixture("plain.npy").with(6, 4)],
    [/pickled Python objects/, typed("'|O'")],
    [/strings/, typed("'<U3'")],
    [/named fields/, typed("[('x', '<f4')]")],
    [/shape "-1,"/, typed("'<f4'", "-1,")],
    [/truncated/, typed("'<f4'", "1000000000000,")],
    [/several arrays/, typed("'|u1'", "1,", "0102")],
  ])("refuses: %s", async (message, bytes) => {
    await expect(loadNpy(bytes)).rejects.toThrow(message);
  });

  test("is robust to damage", () => expectRobust(loadNpy, fixture("plain.npy")));
});

describe(".npz", () => {
  test("reads what savez writes", async () => {
    const { empty, ...others } = await loadNpz(fixturePath("plain.npz"));
    expect(JSON.parse(JSON.stringify(others))).toEqual({ arr_0: CUBE, scalar: 2.5, flags: [true, false] });
    expect(empty!.shape).toEqual([0, 3]);
  });

  test("reads every dtype compressed, in both byte orders and both layouts", async () => {
    const arrays = Object.entries(await loadNpz(new Blob([fixture("layouts.npz")])));
    expect(arrays).toHaveLength(44);
    for (const [name, tensor] of arrays) {
      expect([name, tensor.dtype, tensor.toArray()]).toEqual([name, `${name[0]}${8 * Number(name[1])}`, CUBE]);
    }
  });

  test.each([false, true])("round-trips a tree, with compress: %s", async (compress) => {
    const dtypes = DTYPES.filter((dtype) => dtype !== "bf16");
    const tree = Object.fromEntries([
      ["__proto__", dtypes.map((dtype) => Tensor.from([0, 1], [2], dtype))],
      ["größe", Tensor.wrap(new Float32Array(100_000))],
    ]);
    const path = join(scratchFolder(), "x.npz");
    await saveNpz(path, tree, { compress });
    expect(plain(unflatten(await loadNpz(path)))).toEqual(plain(tree));
    expect((await encodeNpz(tree, { compress })).length < 100_000).toBe(compress);
  });

  test("a failed save leaves nothing", async () => {
    const folder = scratchFolder();
    await expect(saveNpz(join(folder, "x"), { x: Tensor.ones([1], "bf16") })).rejects.toThrow(/NumPy has no bf16/);
    await expect(saveNpz(join(folder, "x"), { x: 1 })).rejects.toThrow(/"x" is 1, but an .npz holds only tensors/);
    expect(readdirSync(folder)).toEqual([]);
  });

  test("says what is wrong with a file", async () => {
    const bytes = Buffer.from(await encodeNpz({ x: Tensor.from(new Uint8Array(10_000)) }));
    await expect(loadNpz(Uint8Array.from(bytes).with(9000, 1))).rejects.toThrow(/corrupt/);
    await expect(loadNpz(bytes.subarray(0, 500))).rejects.toThrow(/truncated/);
    await expect(loadNpz(LFS_POINTER)).rejects.toThrow(/Git LFS pointer/);
    await expect(loadNpz(fixture("plain.npy"))).rejects.toThrow(/loadNpy reads/);
    const renamed = Buffer.from(await encodeNpz({ "model/data": Tensor.from(1) })).toString("latin1");
    await expect(loadNpz(Buffer.from(renamed.replaceAll(".npy", ".pkl"), "latin1"))).rejects.toThrow(/PyTorch/);
  });

  test.each([false, true])("is robust to damage, with compress: %s", async (compress) => {
    await expectRobust(loadNpz, await encodeNpz({ x: Tensor.from([1, 2]) }, { compress }));
  });
});
