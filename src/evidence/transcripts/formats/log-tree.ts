import type { Abandoned } from './format.ts';

/** A record of a log in which each record names the one that it follows. */
export interface Entry {
  line: number;
  /** A record without an id shares the fate of the record before it. */
  id?: string | undefined;
  /** Null for a record that starts the conversation. */
  parent?: string | null | undefined;
  isPrompt?: boolean;
  isReply?: boolean;
}

/** An entry with all that follows from it. */
export interface Branch extends Entry {
  /** The line of its last prompt, or 0. */
  lastPrompt: number;
}

/** Finds the branches that were left. `replaces` compares two branches that follow the same record. */
export function branchesLeft(entries: Entry[], replaces: (rival: Branch, branch: Branch) => boolean): Abandoned {
  const branches = new Map<string, Branch>();
  const parents = new Map<Branch, Branch | undefined>();
  // Some writers give every record a null parent. Their prompts do not start the conversation again.
  const hasRoots =
    entries.some(({ parent }) => parent) && !entries.some((each) => each.isReply && each.parent === null);
  const children = new Map<string | null, Branch[]>();
  for (const entry of entries) {
    const { id, parent } = entry;
    if (id === undefined || branches.has(id)) continue;
    const branch = { ...entry, lastPrompt: entry.isPrompt ? entry.line : 0 };
    parents.set(branch, branches.get(parent ?? ''));
    branches.set(id, branch);
    if (parent === undefined || (parent === null && !hasRoots)) continue;
    if (!children.get(parent)?.push(branch)) children.set(parent, [branch]);
  }
  for (const [branch, parent] of [...parents].reverse())
    if (parent) parent.lastPrompt = Math.max(parent.lastPrompt, branch.lastPrompt);

  const prompts = entries.filter(({ isPrompt }) => isPrompt);
  const leftAt = new Map<Branch | undefined, number | undefined>();
  for (const [branch, parent] of parents) {
    const siblings = branch.parent === undefined ? undefined : children.get(branch.parent);
    const rival = siblings?.find((other) => other !== branch && replaces(other, branch));
    const next = rival && prompts.find(({ line }) => line >= rival.line && line > branch.lastPrompt);
    leftAt.set(branch, next?.line ?? leftAt.get(parent));
  }

  const abandoned: Abandoned = new Map();
  let at: number | undefined;
  for (const { id, line } of entries) {
    if (id !== undefined) at = leftAt.get(branches.get(id));
    if (at !== undefined) abandoned.set(line, at);
  }
  return abandoned;
}

/** Whether two of these lines name the same parent in `field`. Few logs do, and the others need not be parsed. */
export function shareAParent(lines: Iterable<Buffer>, field: string, counts = (_line: Buffer) => true): boolean {
  // The closing quote is left out, because it is escaped in an archive that wraps each line in a string.
  const key = Buffer.from(`"${field}`);
  const seen = new Set<string>();
  for (const line of lines) {
    const at = counts(line) ? line.indexOf(key) : -1;
    if (at === -1) continue;
    const parent =
      /:\s*(?:null|\\?"[^"]*")/.exec(line.toString('latin1', at + key.length, at + key.length + 100))?.[0] ?? '';
    if (seen.has(parent)) return true;
    seen.add(parent);
  }
  return false;
}

/** A parent that is no id, such as a placeholder in a cleaned log, links nothing. */
export function parentIn(value: unknown): Entry['parent'] {
  return value === null || (typeof value === 'string' && /^\S+$/.test(value)) ? value : undefined;
}
