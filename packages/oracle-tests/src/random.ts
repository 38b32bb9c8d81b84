/** A seeded stream of choices. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = seed;
    // Neighbouring seeds would otherwise give the same stream, shifted.
    this.state = this.bits();
  }

  /** 32 bits: a Weyl sequence through MurmurHash3's finaliser. */
  bits(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let x = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return (x ^ (x >>> 16)) >>> 0;
  }

  /** In `[low, high)`. */
  real(low: number, high: number): number {
    return low + ((high - low) * this.bits()) / 2 ** 32;
  }

  /** In `[low, high]`. */
  integer(low: number, high: number): number {
    return Math.floor(this.real(low, high + 1));
  }

  chance(probability: number): boolean {
    return this.real(0, 1) < probability;
  }

  oneOf<const T>(options: readonly T[]): T {
    return options[this.integer(0, options.length - 1)]!;
  }

  weighted<const T>(options: readonly (readonly [weight: number, option: T])[]): T {
    const total = options.reduce((sum, [weight]) => sum + weight, 0);
    let rest = this.real(0, total);
    for (const [weight, option] of options) {
      rest -= weight;
      if (rest < 0) return option;
    }
    return options.at(-1)![1];
  }

  shuffled<T>(items: Iterable<T>): T[] {
    const rest = [...items];
    return Array.from({ length: rest.length }, () => rest.splice(this.integer(0, rest.length - 1), 1)[0]!);
  }

  /** A stream of its own, so that how much is drawn from it leaves later choices as they are. */
  fork(): Random {
    return new Random(this.bits());
  }
}
