import { byteSize, type DType } from "@rlx/ir";
import { decode, encode, typeOf } from "./values.ts";

const LANES = [0, 1, 2, 3];
const ITEM_TYPES: Record<number, string> = { 4: "u32", 8: "vec2u", 16: "vec4u" };

type Use = "load" | "loadQuad" | "store" | "storeQuad";

/**
 * One buffer as a shader sees it: functions that load and store an element, or an aligned quad of four. They hide the
 * packing of small dtypes into words, and the seam between the windows of a buffer that one binding cannot reach.
 */
export class Binding {
  readonly windows: number;
  private readonly name: string;
  private readonly dtype: DType;
  private readonly size: number;
  private readonly windowBytes: number;
  private readonly uses = new Set<Use>();

  constructor(name: string, dtype: DType, windows: number, windowBytes: number) {
    this.name = name;
    this.dtype = dtype;
    this.size = byteSize(dtype);
    this.windows = windows;
    this.windowBytes = windowBytes;
  }

  get isWritten(): boolean {
    return this.uses.has("store") || this.uses.has("storeQuad");
  }

  /** A call of one of its functions. The first argument is an element's place. */
  call(use: Use, ...args: string[]): string {
    this.uses.add(use);
    return `${use}_${this.name}(${args.join(", ")})`;
  }

  /** Its variables, numbered from `first`, and the functions that were called. */
  declare(first: number): string[] {
    const access = this.isWritten ? "read_write" : "read";
    const item = this.isAtomic ? "atomic<u32>" : ITEM_TYPES[this.itemBytes];
    const variables = LANES.slice(0, this.windows).map(
      (i) => `@group(0) @binding(${first + i}) var<storage, ${access}> ${this.name}_${i}: array<${item}>;`,
    );
    return [...variables, ...[...this.uses].map((use) => `fn ${use}_${this.name}${this[use]()}`)];
  }

  /** Other threads may be writing the rest of a word. */
  private get isAtomic(): boolean {
    return this.uses.has("store") && this.size < 4;
  }

  private get itemBytes(): number {
    return this.uses.has("loadQuad") || this.uses.has("storeQuad") ? 4 * this.size : Math.max(this.size, 4);
  }

  /** Runs statements on the item that holds the element `i`. */
  private atItem(statements: (item: string) => string): string {
    const start = `let j = u32(i) / ${this.itemBytes / this.size}u;`;
    if (this.windows === 1) return `${start} ${statements(`${this.name}_0[j]`)}`;
    const seam = `${this.windowBytes / this.itemBytes}u`;
    const [low, high] = [statements(`${this.name}_0[j]`), statements(`${this.name}_1[j - ${seam}]`)];
    return `${start} if (j < ${seam}) { ${low} } else { ${high} }`;
  }

  private get shift(): string {
    return `((u32(i) * ${8 * this.size}u) & 31u)`;
  }

  private load(): string {
    const { dtype, size, itemBytes } = this;
    const body = this.atItem((item) => {
      let word = this.isAtomic ? `atomicLoad(&${item})` : item;
      if (size < 8 && itemBytes > 4) word += `[(u32(i) & 3u) / ${4 / size}u]`;
      return `return ${decode(dtype, size < 4 ? `${word} >> ${this.shift}` : word)};`;
    });
    return `(i: i32) -> ${typeOf(dtype)} { ${body} }`;
  }

  private loadQuad(): string {
    const { dtype, size } = this;
    const lanes = LANES.map((lane) => {
      const word = size === 1 ? "item" : `item[${(lane * size) >> 2}]`;
      return decode(dtype, size < 4 ? `${word} >> ${(8 * size * lane) % 32}u` : word);
    });
    const body = this.atItem((item) => `let item = ${item}; return vec4(${lanes.join(", ")});`);
    return `(i: i32) -> vec4<${typeOf(dtype)}> { ${body} }`;
  }

  private store(): string {
    const { dtype, size, shift } = this;
    const word = encode(dtype, "x");
    const body = this.atItem((item) =>
      this.isAtomic
        ? `atomicAnd(&${item}, ~(${2 ** (8 * size) - 1}u << ${shift})); atomicOr(&${item}, ${word} << ${shift});`
        : `${item} = ${word};`,
    );
    return `(i: i32, x: ${typeOf(dtype)}) { ${body} }`;
  }

  private storeQuad(): string {
    const { dtype, size } = this;
    const words = LANES.slice(0, size).map((word) =>
      LANES.filter((lane) => (lane * size) >> 2 === word)
        .map((lane) => `(${encode(dtype, `x[${lane}]`)} << ${(8 * size * lane) % 32}u)`)
        .join(" | "),
    );
    const body = this.atItem((item) => `${item} = ${ITEM_TYPES[4 * size]}(${words.join(", ")});`);
    return `(i: i32, x: vec4<${typeOf(dtype)}>) { ${body} }`;
  }
}
