import { posix } from 'node:path';
import type { RepoFacts } from '../../evidence/repo/facts.ts';
import { valueSpan } from '../../memory/header.ts';
import { entryLine } from '../../memory/index/entries.ts';
import type { Note } from '../../memory/note.ts';
import { keyOf, type Mention, mentionsIn } from '../../memory/references.ts';
import type { Subject } from '../../memory/subjects.ts';
import { type CodeCheck, hasRead } from '../../state/code-checks.ts';
import type { State } from '../../state/state.ts';
import { linesAround, overlap, textOf } from '../../text/spans.ts';
import { type DeadReference, deadReferences } from '../repo/dead.ts';

/** What a text cites in the repository. */
export interface Cited {
  /** The dead references that only the judge can settle, each once. */
  dead: DeadReference[];
  /** The live symbols and scripts. */
  names: string[];
  /** The files that it cites by their paths. A folder stands for no file. */
  paths: string[];
  /** Those files, and then the ones that hold its names. */
  files: string[];
}

/** Collects the citations of many subjects. The index is parsed once, however many notes have a line in it. */
export class Citations {
  readonly #repo: RepoFacts;
  readonly #claims: State['claims'];
  readonly #byFile = new Map<Note, (Mention | DeadReference)[]>();

  constructor(repo: RepoFacts, { claims }: State) {
    this.#repo = repo;
    this.#claims = claims;
  }

  ofFile(file: Note): Cited {
    return this.#cited(this.#in(file));
  }

  ofSubject({ file, body, text, entries }: Subject): Cited {
    const isOwn = (mention: Mention): boolean => overlap(mention, body) && text.includes(mention.name);
    return this.#cited([
      ...this.#in(file).filter((mention) => file.role === 'note' || isOwn(mention)),
      ...entries.flatMap((entry) => this.#in(entry.file).filter((mention) => overlap(mention, entry))),
    ]);
  }

  #in(file: Note): (Mention | DeadReference)[] {
    const mentions = this.#byFile.get(file) ?? [...mentionsIn(file), ...deadReferences(file, this.#repo, this.#claims)];
    this.#byFile.set(file, mentions);
    return mentions;
  }

  #cited(mentions: (Mention | DeadReference)[]): Cited {
    const dead = mentions.filter((mention) => 'whereabouts' in mention).filter((each) => this.#needsJudge(each));
    const named = mentions.filter((mention) => mention.kind !== 'path' && this.#filesOf(mention).length > 0);
    const paths = mentions.filter(({ kind }) => kind === 'path').flatMap((mention) => this.#filesOf(mention));
    return {
      dead: [...new Map(dead.map((each) => [keyOf(each), each])).values()],
      names: [...new Set(named.map(({ name }) => name))],
      paths: [...new Set(paths)],
      files: [...new Set([...paths, ...named.flatMap((mention) => this.#filesOf(mention))])],
    };
  }

  /** A change that is only staged, or only on this branch, may never reach the branch that the note describes. */
  #needsJudge({ repair, whereabouts }: DeadReference): boolean {
    const isOnlyHere = 'onlyHere' in whereabouts && whereabouts.onlyHere && !this.#repo.tracksMemory;
    return repair === undefined && whereabouts.commit.hash !== '' && !isOnlyHere;
  }

  #filesOf(mention: Mention): string[] {
    const whereabouts = this.#repo.references[keyOf(mention)];
    if (whereabouts?.status === 'moved')
      return whereabouts.onlyHere && !this.#repo.tracksMemory ? [] : [whereabouts.to];
    if (whereabouts?.status !== 'live') return [];
    const isNamed = (path: string): boolean => posix.basename(path).startsWith(posix.basename(mention.name));
    return mention.kind === 'path' ? whereabouts.files.filter(isNamed) : whereabouts.files;
  }
}

/** The key of a subject's check in the record of its file. */
export function sectionOf({ id, file }: Subject): string {
  return id.slice(file.path.length);
}

export function checkOf({ ledger }: State, subject: Subject): CodeCheck | undefined {
  return ledger[subject.file.path]?.code?.[sectionOf(subject)];
}

export function ownText({ file, text }: Subject): string {
  return file.role === 'note' ? noteText(file) : text;
}

/** What a note claims. The rest of its header is left out, since a new `modified:` is no reason to read it again. */
export function noteText({ text, header, body }: Note): string {
  const description = valueSpan(text, header, 'description');
  return `${description ? textOf(text, linesAround(text, description)) : ''}\n${body}`;
}

export function withEntries(subject: Subject): string {
  return [ownText(subject), ...subject.entries.map(entryLine)].join('\n');
}

/** The cited files that have changed since a check. One that a correction brought in has no blob on record. */
export function changedSince(check: CodeCheck, { files }: Cited, repo: RepoFacts): string[] {
  return files.filter((path) => {
    const now = repo.files[path];
    if (!now) return false;
    const then = check.files[path];
    return then ? then !== now.blob : now.changes.some((time) => time > check.commit.time);
  });
}

/** Whether a check covers the text as it is now, with all of its dead references. */
export function covers(check: CodeCheck, text: string, { dead }: Cited): boolean {
  return hasRead([check], text) && dead.every((reference) => check.judged.includes(keyOf(reference)));
}
