/** Appends a number from 0 up to 2^32 in Wasm's variable-length form. */
export function pushUnsigned(bytes: number[], value: number): void {
  let rest = value;
  for (; rest >= 0x80; rest >>>= 7) bytes.push((rest & 0x7f) | 0x80);
  bytes.push(rest);
}

/** The same for a safe integer of either sign. */
export function pushSigned(bytes: number[], value: number): void {
  let rest = value;
  for (; rest < -0x40 || rest >= 0x40; rest = Math.floor(rest / 0x80)) bytes.push((rest & 0x7f) | 0x80);
  bytes.push(rest & 0x7f);
}
