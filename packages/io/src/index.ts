import { fileFunctions } from "./files.ts";
import { browser } from "./sources/platform.ts";

export { readStored } from "./elements.ts";
export { encodeNpy, encodeNpz, encodeSafetensors, type SaveOptions } from "./files.ts";
export type { EncodeNpzOptions } from "./numpy/npz.ts";
export type { Metadata } from "./safetensors/header.ts";
export type { SafetensorsFile } from "./safetensors/load.ts";
export type { EncodeSafetensorsOptions, SaveSafetensorsOptions } from "./safetensors/save.ts";
export type { FileSet, LoadOptions, Source } from "./sources/file-set.ts";
export { type FileKind, identify, refuseImpostor } from "./sources/identify.ts";
export { type ByteReader, type Progress, readBytes } from "./sources/reader.ts";
export { unflatten } from "./unflatten.ts";

export const { loadNpy, loadNpz, loadSafetensors, openSafetensors, saveNpy, saveNpz, saveSafetensors, withSource } =
  fileFunctions(browser);
