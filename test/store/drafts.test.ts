import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { FleetReports } from '../../src/store/fleet-reports.ts';
import { RecordFile } from '../../src/store/record-file.ts';
import { filesWith } from '../privacy/person.ts';
import { watchingWrites } from '../support/faults.ts';
import { tempDir, writeFiles } from '../support/files.ts';

/** Returns a copy of the folder as a kill before each of the writes would leave it. */
function interruptions(write) {
  const dir = tempDir();
  const copies = [];
  const { error } = watchingWrites(
    () => {
      copies.push(tempDir());
      cpSync(dir, copies.at(-1), { recursive: true });
    },
    () => write(dir),
  );
  expect(error).toBeUndefined();
  const withText = copies.filter((copy) => filesWith('quokka', copy).length > 0);
  expect(withText).not.toEqual([]);
  return withText;
}

const CLEAN = { html: '', md: '', json: '{}' };

test('a revision leaves nothing of a report whose writing was killed at any point', async () => {
  const reported = { time: '', night: '2026-01-01', sweep: '', dreamsLeft: 0 };
  const named = { html: 'quokka', md: 'quokka', json: '"quokka"' };
  for (const dir of interruptions((dir) => new FleetReports(dir).write(reported, named))) {
    await new FleetReports(dir).revise((json) => (json.includes('quokka') ? CLEAN : undefined));
    expect(filesWith('quokka', dir)).toEqual([]);
  }
});

test("it also removes earlier versions' temporary files, but no file that is not a report", async () => {
  const dir = tempDir();
  writeFiles(dir, { 'reports/latest.html.12345': 'quokka', 'reports/notes.json.1': 'mine' });
  await new FleetReports(dir).revise(() => undefined);
  expect(readdirSync(join(dir, 'reports'))).toEqual(['notes.json.1']);
});

test('clearing a record also removes what a killed write of it left', () => {
  const pin = (dir) => new RecordFile(join(dir, 'pin.json'), z.object({}));
  for (const dir of interruptions((dir) => pin(dir).write({ text: 'quokka' }))) {
    pin(dir).clear();
    expect(readdirSync(dir)).toEqual([]);
  }
});
