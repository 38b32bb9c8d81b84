import pc from "picocolors";

export interface Status {
  /** From 0 to 1. */
  readonly progress: number;
  readonly steps: number;
  readonly loss: number;
  readonly tokensPerSecond: number;
}

const BAR_WIDTH = 24;
const [CHART_WIDTH, CHART_HEIGHT] = [60, 8];
const EIGHTHS = " ▁▂▃▄▅▆▇█";

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value) / values.length;

export const withCommas = (count: number): string => Math.round(count).toLocaleString("en-US");

/** On a terminal it redraws one line. In a pipe or a log it adds a line for each tenth. */
export function progressBar(): (status: Status) => void {
  const { stdout } = process;
  const updates = stdout.isTTY ? 200 : 10;
  let shown = -1;
  return ({ progress, steps, loss, tokensPerSecond }) => {
    if (Math.floor(progress * updates) === shown) return;
    shown = Math.floor(progress * updates);
    const filled = Math.floor(progress * BAR_WIDTH);
    const bar = pc.green("━".repeat(filled)) + pc.dim("─".repeat(BAR_WIDTH - filled));
    const percent = `${Math.floor(100 * progress)}%`.padStart(4);
    const line = `  ${bar} ${percent}  step ${steps}  loss ${loss.toFixed(3)}  ${withCommas(tokensPerSecond)} tokens/s`;
    if (!stdout.isTTY) return console.log(line);
    // A line that wrapped could not be drawn over, so wrapping is off while it is written.
    stdout.write(`\r\x1b[?7l${line}\x1b[K\x1b[?7h${progress === 1 ? "\n" : ""}`);
  };
}

/** Each column is the mean loss of its share of the steps. */
export function showCurve(losses: readonly number[]): void {
  const width = Math.min(CHART_WIDTH, losses.length);
  const edge = (column: number): number => Math.floor((column * losses.length) / width);
  const columns = Array.from({ length: width }, (_, column) => mean(losses.slice(edge(column), edge(column + 1))));
  const top = Math.max(...columns) || 1;
  for (let row = CHART_HEIGHT; row > 0; row--) {
    const cell = (loss: number): string => {
      const eighths = Math.round(8 * ((loss / top) * CHART_HEIGHT - row + 1));
      return EIGHTHS.charAt(Math.min(Math.max(eighths, 0), 8));
    };
    const label = ((top * row) / CHART_HEIGHT).toFixed(2).padStart(5);
    console.log(`  ${pc.dim(`${label} ┤`)}${pc.cyan(columns.map(cell).join("").trimEnd())}`);
  }
  console.log(pc.dim(`  ${"0".padStart(5)} └${"─".repeat(width)} ${losses.length} steps`));
}

/** The model can write any character of its text, and control characters would reach the terminal as commands. */
export function showSample(text: string): void {
  console.log(`${text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd").replace(/^(?=.)/gm, "  ")}\n`);
}
