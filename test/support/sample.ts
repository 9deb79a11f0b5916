import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { shippedFile } from '../../src/package.ts';
import { tempDir } from './files.ts';

/** Copies the sample's `memory` and `transcripts` to a folder that is removed when the test ends. */
export function sampleCopy() {
  const dir = tempDir();
  for (const part of ['memory', 'transcripts'])
    cpSync(shippedFile('fixtures', 'sample', part), join(dir, part), { recursive: true });
  return dir;
}
