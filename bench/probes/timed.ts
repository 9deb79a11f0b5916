/** Prints the duration and the result of `work` as JSON, which `Runner.probe` reads. */
export async function timed(work: () => unknown): Promise<void> {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(cpu);
  console.log(
    JSON.stringify({ seconds: (performance.now() - start) / 1000, cpuSeconds: (user + system) / 1e6, result }),
  );
}
