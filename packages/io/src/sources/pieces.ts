/** Small enough for progress to look smooth, and for a signal to be heard at once. */
const PIECE_BYTES = 2 ** 23;

/** An array's bytes as consecutive views. In Node 20, one `Uint8Array` cannot span more than 4 GiB. */
export function* piecesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Generator<Uint8Array> {
  for (let done = 0; done < byteLength; done += PIECE_BYTES) {
    yield new Uint8Array(buffer, byteOffset + done, Math.min(PIECE_BYTES, byteLength - done));
  }
}
