import { isAbsolute } from 'node:path';
import { errorCode } from '../../errors.ts';
import { asObject, asString } from './formats/format.ts';
import { jsonLines } from './records.ts';
import { START } from './transcript.ts';

const BYTES_TO_SEARCH = 16 * 2 ** 20;

export function workingDirectoryOf(log: string): string | undefined {
  try {
    for (const { value } of jsonLines(log, START, BYTES_TO_SEARCH)) {
      const record = asObject(value);
      const cwd = asString(record?.cwd ?? asObject(record?.payload)?.cwd);
      if (cwd) return isAbsolute(cwd) ? cwd : undefined;
    }
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
  }
  return undefined;
}
