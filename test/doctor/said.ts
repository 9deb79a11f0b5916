import { Diagnoses } from '../../src/doctor/diagnoses.ts';

/** What a check found, a line each. */
export async function said(check, ...args) {
  const found = new Diagnoses();
  await check(found, ...args);
  return found
    .checkup()
    .checks.map(({ result, message }) => `${result}: ${message}`)
    .join('\n');
}
