import { basename } from 'node:path';
import { unpackedPath } from './archive.ts';
import { isDatabase } from './session-database.ts';

/** OpenClaw adds a reason and a time to the name of a log that it archives. */
const JSON_LOG = /\.(?:jsonl?|ndjson)(?:\.(?:reset|deleted)\.[\w.:-]+?)?(?:\.gz|\.zst)?$/i;
const TEXT_LOG = /\.(?:txt|md)(?:\.gz|\.zst)?$/i;
/** Hidden files, and places where dialogue is only quoted. Any other side file is told by its content. */
const NOT_A_LOG = /^\.|^(?:tool-results|session-memory|node_modules|model_comparisons\.json)$/;
const DOCUMENT = /^(?:readme|licen[cs]e|changelog|contributing)\b|^(?:MEMORY|CLAUDE|AGENTS|SKILL)\.md$/i;
const IN_A_MEMORY = /(?:^|[/\\])memor(?:y|ies)$/i;

/** Decides by name alone whether a folder entry could be a log or contain logs. */
export function mayHoldLogs(folder: string, name: string, isFolder: boolean): boolean {
  if (NOT_A_LOG.test(name)) return false;
  if (isFolder || JSON_LOG.test(name) || isDatabase(name)) return true;
  return isText(name) && !DOCUMENT.test(name) && !IN_A_MEMORY.test(folder);
}

export function isJsonDocument(path: string): boolean {
  return /\.json$/i.test(unpackedPath(path));
}

export function isText(path: string): boolean {
  return TEXT_LOG.test(path);
}

/** The paths that a log may have had before it was compressed or archived, or before Codex unpacked it to resume it. */
export function formerPaths(path: string): string[] {
  return [unpackedPath(path), `${path}.zst`, path.replace(/(?<=\.jsonl)\.(?:reset|deleted)\.[\w.:-]+$/, '')];
}

/** The fallback session id, for a log whose records have none. */
export function sessionOfFile(path: string): string {
  return basename(path).replace(JSON_LOG, '').replace(TEXT_LOG, '');
}
