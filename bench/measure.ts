export type Row = Record<string, string | number>;

/** Times each job warm, in this process, and prints its median with the process's peak memory so far. */
export async function measure(title: string, jobs: Record<string, () => unknown>): Promise<void> {
  const rows: Row[] = [];
  for (const [name, job] of Object.entries(jobs)) {
    await sample(job, 150, 1);
    rows.push({ Job: name, "Median ms": round(median(await sample(job, 400, 5))), "Peak MB": peakMegabytes() });
  }
  printTable(title, rows);
}

/** The number of readings is capped, so that they do not show in the peak memory. */
async function sample(job: () => unknown, forMs: number, atLeast: number): Promise<number[]> {
  const readings: number[] = [];
  const end = performance.now() + forMs;
  while (readings.length < atLeast || (readings.length < 10_000 && performance.now() < end)) {
    const start = performance.now();
    await job();
    readings.push(performance.now() - start);
  }
  return readings;
}

/** Runs the jobs in turn, `rounds` times, so that noise hits all alike. Each job returns its own reading. */
export async function interleave<Name extends string>(
  rounds: number,
  jobs: Record<Name, () => number | Promise<number>>,
): Promise<Record<Name, number>> {
  const readings = Object.entries<() => number | Promise<number>>(jobs).map(([name, job]) => ({
    name,
    job,
    values: [] as number[],
  }));
  for (let turn = 0; turn < rounds; turn++) {
    for (const { job, values } of readings) values.push(await job());
  }
  return Object.fromEntries(readings.map(({ name, values }) => [name, median(values)])) as Record<Name, number>;
}

/** Prints a Markdown table, ready for docs/performance.md. */
export function printTable(title: string, rows: Row[]): void {
  const columns = Object.keys(rows[0] ?? {});
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((column) => row[column]))];
  console.log(`\n### ${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;

export const round = (value: number): number => Number(value.toPrecision(3));

const peakMegabytes = (): number => Math.round(process.resourceUsage().maxRSS / 1024);
