import fc from 'fast-check';

export const LONG = process.env.FAULTS === 'long';
export const SEED = Number(process.env.FAULTS_SEED ?? 1);

/** Numbers from 0 up to 1, the same for the same seed. */
export function seeded() {
  const numbers = fc.sample(fc.noBias(fc.nat(9999)), { seed: SEED, numRuns: 10_000 });
  let next = 0;
  return () => numbers[next++ % numbers.length] / 10_000;
}

/** The numbers from 1 to `total` or, in the short form, one from each of `few` equal stretches. */
export function allOrSome(total, few) {
  const random = seeded();
  const length = LONG ? total : Math.min(few, total);
  return Array.from({ length }, (_, i) => 1 + Math.floor(((i + random()) * total) / length));
}

/** What the long form measured, for docs/faults.md. */
export function figure(text) {
  if (LONG) process.stdout.write(`${text}\n`);
}
