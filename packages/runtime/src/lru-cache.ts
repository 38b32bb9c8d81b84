/** A map that forgets its least recently used entries once it holds more than `capacity`. */
export class LruCache<K, V> {
  private readonly entries = new Map<K, V>();
  private readonly capacity: number;
  private readonly onEvict: ((value: V, key: K) => void) | undefined;
  /** Lets a loop that asks for one key skip the reordering. */
  private newest: K | undefined;

  constructor(capacity: number, onEvict?: (value: V, key: K) => void) {
    this.capacity = capacity;
    this.onEvict = onEvict;
  }

  get size(): number {
    return this.entries.size;
  }

  get(key: K): V | undefined {
    const value = this.entries.get(key);
    if (value !== undefined && key !== this.newest) this.moveToFront(key, value);
    return value;
  }

  set(key: K, value: V): void {
    this.moveToFront(key, value);
    if (this.entries.size <= this.capacity) return;
    const [oldestKey, oldest] = this.entries.entries().next().value!;
    this.entries.delete(oldestKey);
    this.onEvict?.(oldest, oldestKey);
  }

  /** The entry for a key, made on first use. */
  obtain(key: K, make: () => V): V {
    let value = this.get(key);
    if (value === undefined) {
      value = make();
      this.set(key, value);
    }
    return value;
  }

  clear(): void {
    for (const [key, value] of this.entries) this.onEvict?.(value, key);
    this.entries.clear();
  }

  private moveToFront(key: K, value: V): void {
    this.entries.delete(key);
    this.entries.set(key, value);
    this.newest = key;
  }
}
