import { blocksOf, plainText, roleOf } from './content.ts';
import { type Abandoned, asObject, asString, type JsonObject, type SearchableLog } from './format.ts';
import { branchesLeft, type Entry, parentIn, shareAParent } from './log-tree.ts';

const RESULT = Buffer.from('"tool_use_id"');
const USER = Buffer.from('"user"');
/** A notice is one element, unless that is a command or a paste, or it reports an interruption. */
const NOTICE = /^\s*(?:<(?!command-|bash-input|pasted_content)[\s\S]*>\s*$|\[Request interrupted)/;

/**
 * After a rewind, the next prompt has the same parent as the abandoned one. Parallel tool results, progress records
 * and notices share parents too, so only prompts count. A branch that gets another prompt afterwards was not left:
 * the session is open in two terminals.
 */
export function claudeCodeRewinds(log: SearchableLog): Abandoned {
  if (!shareAParent(log.linesWith('user"'), 'parentUuid', mayBePrompt)) return new Map();
  return branchesLeft(
    Array.from(log.records(), entryOf),
    (rival, branch) => Boolean(rival.isPrompt && branch.isPrompt) && rival.line > branch.lastPrompt,
  );
}

function mayBePrompt(line: Buffer): boolean {
  return !line.includes(RESULT) && line.includes(USER);
}

function entryOf([line, record]: [number, JsonObject]): Entry {
  if (record.isSidechain) return { line };
  const parent = parentIn(record.parentUuid ?? record.logicalParentUuid ?? record.parentUuid);
  const isReply = roleOf(record.type) === 'assistant';
  return { line, id: asString(record.uuid), parent, isPrompt: isPrompt(record), isReply };
}

function isPrompt(record: JsonObject): boolean {
  if (roleOf(record.type) !== 'user' || record.isMeta || record.isCompactSummary) return false;
  const content = asObject(record.message)?.content;
  return (
    /^(?:human|cli)$/.test(asString(asObject(record.origin)?.kind) ?? 'human') &&
    !blocksOf(content).some(({ type }) => type === 'tool_result') &&
    !NOTICE.test(plainText(content))
  );
}
