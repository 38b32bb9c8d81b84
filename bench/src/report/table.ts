export interface Column {
  readonly heading: string;
  readonly width: number;
  readonly align: "left" | "right";
}

/** Lays out a line at a time, so that a row can be printed as soon as it has been measured. */
export class Table {
  private readonly columns: readonly Column[];
  private readonly markdown: boolean;

  constructor(columns: readonly Column[], markdown: boolean) {
    this.columns = columns.map((column) => ({ ...column, width: Math.max(column.width, column.heading.length) }));
    this.markdown = markdown;
  }

  head(): string {
    const rules = this.columns.map(({ width, align }) => {
      if (!this.markdown) return "─".repeat(width);
      return align === "right" ? ":".padStart(width, "-") : "-".repeat(width);
    });
    return `${this.line(this.columns.map(({ heading }) => heading))}\n${this.line(rules)}`;
  }

  line(cells: readonly string[]): string {
    const padded = this.columns.map(({ width, align }, i) => {
      const cell = this.markdown ? (cells[i] ?? "").replaceAll("|", "\\|") : (cells[i] ?? "");
      return align === "right" ? cell.padStart(width) : cell.padEnd(width);
    });
    return this.markdown ? `| ${padded.join(" | ")} |` : padded.join("  ").trimEnd();
  }
}

export const widest = (cells: readonly string[]): number => Math.max(0, ...cells.map(({ length }) => length));

/** A table whose rows are all known. A column that holds figures is aligned to the right. */
export function wholeTable(headings: readonly string[], rows: readonly string[][], markdown: boolean): string {
  const columns = headings.map((heading, i): Column => {
    const cells = rows.map((row) => row[i] ?? "");
    return { heading, width: widest(cells), align: cells.every((cell) => /^[\d≥<]/.test(cell)) ? "right" : "left" };
  });
  const table = new Table(columns, markdown);
  return [table.head(), ...rows.map((row) => table.line(row))].join("\n");
}
