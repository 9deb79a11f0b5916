import { byHuman, prompt } from './claude-code.ts';
import { blocksOf, plainText, roleOf, withoutInjections } from './content.ts';
import { type Abandoned, asObject, asString, type JsonObject, type SearchableLog } from './format.ts';
import { branchesLeft, type Entry, parentIn, shareAParent } from './log-tree.ts';

const RESULT = Buffer.from('"tool_use_id"');
const USER = Buffer.from('"user"');
/** What a person starts without typing words of their own: a command or a paste. */
const ACTION = /^\s*<(?:command-name|command-message|bash-input|pasted_content)[ >]/;
/** Claude Code writes this before the first of a person's local commands, such as `/model`. */
const CAVEAT = /^\s*(?:<local-command-caveat>|Caveat: The messages below)/;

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
  if (roleOf(record.type) !== 'user' || record.isCompactSummary) return false;
  const content = asObject(record.message)?.content;
  if (blocksOf(content).some(({ type }) => type === 'tool_result')) return false;
  const text = plainText(content);
  // A command with no parent is `/clear`, which starts afresh and takes nothing back.
  if (record.isMeta) return CAVEAT.test(text) && Boolean(record.parentUuid);
  const isImageOrAction = text === '' || ACTION.test(withoutInjections(text));
  return byHuman(record) && (isImageOrAction || prompt(text).some(({ kind }) => kind === 'speech'));
}
