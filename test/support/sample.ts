import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { shippedFile } from '../../src/package.ts';
import { tempDir } from './files.ts';

/** A folder with the sample's `memory` and `transcripts` in it, until the test ends. */
export function sampleCopy() {
  const dir = tempDir();
  for (const part of ['memory', 'transcripts'])
    cpSync(shippedFile('fixtures', 'sample', part), join(dir, part), { recursive: true });
  return dir;
}
