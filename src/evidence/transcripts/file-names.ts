import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { readRange } from './bytes.ts';
import { unpackedPath } from './gzip.ts';

/** OpenClaw adds a reason and a time to the name of a log that it archives. */
const JSON_LOG = /\.(?:jsonl?|ndjson)(?:\.(?:reset|deleted)\.[\w.:-]+?)?(?:\.gz|\.zst)?$/i;
const TEXT_LOG = /\.(?:txt|md)(?:\.gz|\.zst)?$/i;
/** Hidden files, and the other files that Claude Code keeps beside its logs. */
const NOT_A_LOG = /^\.|\.meta\.json$|^(?:sessions-index\.json|tool-results|session-memory|node_modules)$/;
const DOCUMENT = /^(?:readme|licen[cs]e|changelog|contributing)\b|^(?:MEMORY|CLAUDE|AGENTS|SKILL)\.md$/i;
const IN_A_MEMORY = /(?:^|[/\\])memor(?:y|ies)$/i;
const EXPORT = /^conversations(?:-\d+)?\.json/i;
const BESIDE_AN_EXPORT =
  /^(?:users?|user_settings|projects|memories|(?:export_)?manifest|message_feedback|model_comparisons|shared_conversations|shopping|sora)(?:\.json)?$/i;
const OPENCLAW_INDEX = /^\s*\{\s*(?:"agent:|\}\s*$)/;

/** Decides by name alone whether a folder entry could be a log or contain logs. */
export function mayHoldLogs(folder: string, name: string, isFolder: boolean): boolean {
  if (NOT_A_LOG.test(name)) return false;
  if (BESIDE_AN_EXPORT.test(name) && readdirSync(folder).some((other) => EXPORT.test(other))) return false;
  if (isFolder || JSON_LOG.test(name)) return true;
  return isText(name) && !DOCUMENT.test(name) && !IN_A_MEMORY.test(folder);
}

export function isText(path: string): boolean {
  return TEXT_LOG.test(path);
}

/** The paths that a log may have had before it was gzipped or archived. */
export function formerPaths(path: string): string[] {
  return [unpackedPath(path), path.replace(/(?<=\.jsonl)\.(?:reset|deleted)\.[\w.:-]+$/, '')];
}

/** The fallback session id, for a log whose records have none. */
export function sessionOfFile(path: string): string {
  return basename(path).replace(JSON_LOG, '').replace(TEXT_LOG, '');
}

/** Whether a file in no known format is clearly not a log, and so can be skipped without a report. */
export function isClearlyNotALog(path: string): boolean {
  const head = readRange(path, 0, 2 ** 16).toString();
  if (!isText(path)) return basename(unpackedPath(path)) === 'sessions.json' && OPENCLAW_INDEX.test(head);
  const labels = head.replace(/^```[\s\S]*?^```/gm, '').match(/^(?:\[[^\]\n]{1,40}\] )?\p{L}{1,20}: /gmu) ?? [];
  const names = labels.map((label) => label.replace(/^\[.*\] /, ''));
  const recurring = new Set(names.filter((name, i) => names.indexOf(name) < i));
  return recurring.size < 2 && !head.includes('\0');
}
