// OpenClaw moves an idle session out of its database into a file of rows, each of which wraps one line of the log.
import { asObject, asString } from './formats/format.ts';
import { jsonLines, type LogRecord, NOT_JSON, type Position } from './records.ts';

export const COLD_ARCHIVE_START = /^\{"kind":"header",[^\n]*"generation":/;

export function* coldArchiveLines(path: string, from: Position, size: number): Generator<LogRecord> {
  for (const record of jsonLines(path, from, size)) {
    const event = asString(asObject(asObject(record.value)?.row)?.event_json);
    yield { ...record, value: undefined, ...(event ? parsed(event) : { skip: record.skip ?? 'index rows' }) };
  }
}

function parsed(event: string): Pick<LogRecord, 'value' | 'skip'> {
  try {
    return { value: JSON.parse(event) };
  } catch {
    return { skip: NOT_JSON };
  }
}
