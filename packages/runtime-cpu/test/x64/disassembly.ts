import { CpuidFeature, Decoder, DecoderOptions, Formatter, FormatterSyntax, MemorySizeOptions } from "iced-x86";
import { Builder } from "../../src/vector/builder.ts";
import { emit } from "../../src/x64/emit.ts";
import { type NativeTargetName, nativeTarget } from "../../src/x64/processor.ts";

export const TARGETS = ["avx2", "avx512"] as const;

/** One instruction as iced-x86 reads it. */
export interface Line {
  readonly offset: number;
  readonly length: number;
  /** In Intel syntax with decimal numbers, or `(bad)`. */
  readonly text: string;
  readonly mnemonic: string;
  readonly features: readonly string[];
  /** Where a jump goes. */
  readonly target: number | undefined;
}

const formatter = new Formatter(FormatterSyntax.Intel);
formatter.numberBase = 10;
formatter.memorySizeOptions = MemorySizeOptions.Never;
formatter.spaceAfterOperandSeparator = true;
formatter.signedImmediateOperands = true;
formatter.showBranchSize = false;
formatter.branchLeadingZeros = false;

export function disassemble(bytes: Uint8Array, start = 0): Line[] {
  const decoder = new Decoder(64, bytes.subarray(start), DecoderOptions.None);
  decoder.ip = BigInt(start);
  const lines = decoder.decodeAll().map((instruction): Line => {
    const text = formatter.format(instruction);
    const line = {
      offset: Number(instruction.ip),
      length: instruction.length,
      text,
      mnemonic: text.split(" ")[0]!,
      features: Array.from(instruction.cpuidFeatures(), (feature) => CpuidFeature[feature as number]!),
      target: text.startsWith("j") ? Number(instruction.nearBranchTarget) : undefined,
    };
    instruction.free();
    return line;
  });
  decoder.free();
  return lines;
}

/** The code for a program. It is not run, so any machine can check either target. */
export function listing(name: NativeTargetName, build: (k: Builder) => void): Line[] {
  const k = new Builder(nativeTarget(name, 2 ** 20));
  build(k);
  const { bytes, start } = emit(k.finish(), k.target.vectorBytes);
  return disassemble(bytes, start);
}

/** The loops that hold no other, each from its head to its conditional jump. */
export function innermostLoops(lines: readonly Line[]): Line[][] {
  const goesBack = ({ mnemonic, target, offset }: Line) =>
    mnemonic !== "jmp" && target !== undefined && target <= offset;
  return lines
    .filter(goesBack)
    .map((jump) => lines.filter(({ offset }) => offset >= jump.target! && offset <= jump.offset))
    .filter((loop) => loop.filter(goesBack).length === 1);
}

/** How often each mnemonic occurs. */
export function census(lines: readonly Line[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const { mnemonic } of lines) counts[mnemonic] = (counts[mnemonic] ?? 0) + 1;
  return counts;
}
