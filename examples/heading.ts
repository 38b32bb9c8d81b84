import pc from "picocolors";

export function showHeading(title: string, detail: string): void {
  console.log(`\n${pc.bold(title)}  ${pc.dim(detail)}\n`);
}
