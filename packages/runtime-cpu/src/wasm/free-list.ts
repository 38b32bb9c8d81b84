export interface Span {
  start: number;
  end: number;
}

/** Hands out ranges of addresses, lowest first, and joins them again when they come back. */
export class FreeList {
  /** In order, and never touching. */
  private readonly spans: Span[];

  constructor(spans: Span[]) {
    this.spans = spans;
  }

  take(bytes: number): number | undefined {
    const index = this.spans.findIndex(({ start, end }) => end - start >= bytes);
    const span = this.spans[index];
    if (!span) return undefined;
    span.start += bytes;
    if (span.start === span.end) this.spans.splice(index, 1);
    return span.start - bytes;
  }

  give(start: number, bytes: number): void {
    const end = start + bytes;
    const index = this.countBelow(start);
    const before = this.spans[index - 1];
    const after = this.spans[index];
    if (before?.end === start && after?.start === end) {
      before.end = after.end;
      this.spans.splice(index, 1);
    } else if (before?.end === start) {
      before.end = end;
    } else if (after?.start === end) {
      after.start = start;
    } else {
      this.spans.splice(index, 0, { start, end });
    }
  }

  private countBelow(address: number): number {
    let [low, high] = [0, this.spans.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.spans[middle]!.start < address) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
