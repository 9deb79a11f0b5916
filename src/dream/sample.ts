import { cpSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { shippedFile } from '../package.ts';

export const SAMPLE_REPLIES = shippedFile('fixtures', 'sample', 'replies.jsonl');

/** A temporary copy of the sample, with `memory` and `transcripts` in it. */
export function copySample(): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'memdream-demo-')));
  for (const part of ['memory', 'transcripts'])
    cpSync(shippedFile('fixtures', 'sample', part), join(dir, part), { recursive: true });
  return dir;
}
