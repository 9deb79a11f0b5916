import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { errorMessage, MemdreamError } from '../errors.ts';
import { ACCEPTED_FILE } from '../evidence/repo/file-kinds.ts';
import { checkoutOf } from '../namespace/git.ts';
import { ignoring } from '../store/disk.ts';
import { compareText } from '../text/lists.ts';
import type { ListedFinding } from './findings.ts';

/** An entry has no line or commit, so it outlives edits around it and a rebase. One without `about` covers its whole rule. */
const entry = z.strictObject({
  file: z.string(),
  rule: z.string(),
  about: z.string().optional(),
  why: z.string().optional(),
});
type Entry = z.infer<typeof entry>;

/** The findings that a project has chosen to live with. They are in a file that it commits, so CI sees them too. */
export class AcceptedFindings {
  /** The top of the checkout that has the memory, or else the current folder. */
  readonly root: string;
  readonly path: string;
  readonly #memory: string;
  readonly #entries: Entry[];

  constructor(memory: string, cwd: string) {
    this.root = checkoutOf(memory) ?? cwd;
    this.path = join(this.root, ACCEPTED_FILE);
    this.#memory = memory;
    this.#entries = entriesIn(this.path);
  }

  /** A finding's file, as a path from `root`. */
  fileOf({ note }: Pick<ListedFinding, 'note'>): string {
    return fromRoot(this.root, join(this.#memory, note));
  }

  has(finding: ListedFinding): boolean {
    const own = this.#entryFor(finding);
    return this.#entries.some(
      ({ file, rule, about = own.about }) =>
        rule.toLowerCase() === own.rule &&
        about === own.about &&
        fromRoot(this.root, file.replaceAll('\\', '/')) === own.file,
    );
  }

  /** Accepts the findings at each place, which is `NOTE`, `NOTE:LINE` or `all`. Returns how many were not accepted yet. */
  accept(findings: ListedFinding[], places: string[]): number {
    const chosen = new Set(places.flatMap((place) => this.#findingsAt(findings, place)));
    const fresh = [...chosen].filter((finding) => !this.has(finding));
    if (fresh.length === 0) return 0;
    for (const finding of fresh) if (!this.has(finding)) this.#entries.push(this.#entryFor(finding));
    this.#entries.sort((a, b) => compareText(a.file, b.file));
    writeFileSync(this.path, `${JSON.stringify(this.#entries, null, 2)}\n`);
    return fresh.length;
  }

  #entryFor(finding: ListedFinding): Entry {
    return { file: this.fileOf(finding), rule: finding.rule, about: finding.about ?? finding.message };
  }

  #findingsAt(findings: ListedFinding[], place: string): ListedFinding[] {
    if (place.toLowerCase() === 'all') return findings;
    const [, path = '', line] = /^(.*?)(?::(\d+))?$/s.exec(place) ?? [];
    const files = [this.fileOf({ note: path }), fromRoot(this.root, path)];
    const found = findings.filter((each) => files.includes(this.fileOf(each)) && (!line || each.line === Number(line)));
    if (found.length > 0) return found;
    throw new MemdreamError(
      `There is no finding at ${place}. Name a note as check lists it, with or without its line, or say "all". Nothing was accepted.`,
    );
  }
}

function fromRoot(root: string, path: string): string {
  return relative(root, resolve(root, path)).replaceAll(sep, '/').normalize();
}

function entriesIn(path: string): Entry[] {
  const text = new TextDecoder().decode(ignoring(['ENOENT'], () => readFileSync(path)));
  try {
    return z.array(entry).parse(JSON.parse(text.trim() || '[]'));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : errorMessage(error);
    throw new MemdreamError(
      `${path} is not a JSON list of {"file", "rule", "about", "why"}: ${cause}\nMend it, or delete it and accept the findings again.`,
    );
  }
}
