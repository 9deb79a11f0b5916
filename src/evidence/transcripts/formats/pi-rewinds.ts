import { roleOf } from './content.ts';
import { type Abandoned, asObject, asString, type JsonObject, type SearchableLog } from './format.ts';
import { branchesLeft, type Entry, parentIn, shareAParent } from './log-tree.ts';

/** A pi session is a tree, and a person can go back to any entry. The branch with the latest prompt is the live one. */
export function piRewinds(log: SearchableLog): Abandoned {
  if (!shareAParent(log.linesWith('parentId'), 'parentId')) return new Map();
  return branchesLeft(
    Array.from(log.records(), entryOf),
    (rival, branch) => branch.lastPrompt > 0 && rival.lastPrompt > branch.lastPrompt,
  );
}

function entryOf([line, record]: [number, JsonObject]): Entry {
  const role = roleOf(asObject(record.message)?.role);
  const parent = parentIn(record.parentId);
  return { line, id: asString(record.id), parent, isPrompt: role === 'user', isReply: role === 'assistant' };
}
