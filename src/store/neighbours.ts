import { basename } from 'node:path';
import { errorCode, MemdreamError } from '../errors.ts';
import { unpackedPath } from '../evidence/transcripts/archive.ts';
import { type Print, PrintIndex } from '../evidence/transcripts/prints.ts';
import { groupBy } from '../text/lists.ts';
import { type Choices, Consent, type Tombstone } from './consent.ts';
import { namesIn, statOf } from './disk.ts';
import { type Home, homeIn } from './home.ts';
import { CONSENT_COPIES, type StateFiles, stateFiles, TOMBSTONES } from './state-place.ts';

/** A trait that more namespaces share, such as a starter note, identifies none of them. */
const MOST_SHARERS = 50;
/** A root with more namespaces is listed again only so often that listing takes a twentieth of the time. */
const LARGE_ROOT = 200;
/** File times are coarse, so a file that changed this recently may change again without a new time. */
const SETTLED_MS = 50;

/** Returns undefined if a file is damaged or unreadable. The namespace that owns the file reports that. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof MemdreamError || errorCode(error)) return undefined;
    throw error;
  }
}

/** One namespace of a state root, as the others see it. */
export class Neighbour {
  readonly files: StateFiles;
  readonly version: string;
  readonly choices: Choices | undefined;
  readonly tombstone: Tombstone | undefined;
  #home: Home | undefined;

  constructor(files: StateFiles, version: string) {
    const consent = new Consent(files);
    this.files = files;
    this.version = version;
    this.choices = ifReadable(() => consent.choices());
    this.tombstone = ifReadable(() => consent.tombstone());
  }

  get home(): Home {
    this.#home ??= ifReadable(() => homeIn(this.files.dir)) ?? { folderIds: [], sources: [], notes: [], logs: [] };
    return this.#home;
  }

  get folderIds(): string[] {
    return this.home.memory ? this.home.folderIds : (this.tombstone?.folderIds ?? this.choices?.folderIds ?? []);
  }

  /** The logs in which something is withheld. */
  get prints(): Print[] {
    const { silences = [], forgottenIn } = this.choices ?? {};
    const marks = [this.tombstone?.mark, forgottenIn, ...silences.flatMap(({ from, to }) => [from, to])];
    return marks.flatMap((mark) => Object.values(mark?.logs ?? {}));
  }
}

/** Indexes the namespaces of a state root, so that looking one up does not read them all. */
export class Neighbours {
  static readonly #byRoot = new Map<string, Neighbours>();
  #all = new Map<string, Neighbour>();
  #listAgainAt = 0;
  #byTrait: Map<string, { neighbour: Neighbour }[]> | undefined;
  #byPrint: PrintIndex<Print & { neighbour: Neighbour }> | undefined;

  static in(root: string): Neighbours {
    const neighbours = Neighbours.#byRoot.get(root) ?? new Neighbours();
    Neighbours.#byRoot.set(root, neighbours);
    if (performance.now() >= neighbours.#listAgainAt) neighbours.#refresh(root);
    return neighbours;
  }

  get size(): number {
    return this.#all.size;
  }

  withKey(key: string): Neighbour | undefined {
    return this.#all.get(key);
  }

  /** The namespaces that have a folder id, a note or a log's name or fingerprint in common with `home`. */
  resembling(home: Home): Neighbour[] {
    this.#byTrait ??= groupBy(
      [...this.#all.values()].flatMap((neighbour) =>
        traitsOf({ ...neighbour.home, folderIds: neighbour.folderIds }).map((trait) => ({ trait, neighbour })),
      ),
      ({ trait }) => trait,
    );
    const groups = traitsOf(home).map((trait) => this.#byTrait?.get(trait) ?? []);
    return distinct(groups.filter(({ length }) => length <= MOST_SHARERS).flat());
  }

  /** The namespaces that withhold something in one of these logs. */
  withholding(logs: { path: string }[]): Neighbour[] {
    this.#byPrint ??= new PrintIndex(
      [...this.#all.values()].flatMap((neighbour) => neighbour.prints.map((print) => ({ ...print, neighbour }))),
    );
    return distinct(logs.flatMap(({ path }) => ifReadable(() => this.#byPrint?.matching(path)) ?? []));
  }

  #refresh(root: string): void {
    const started = performance.now();
    const listed = listRoot(root);
    const finished = performance.now();
    const known = this.#all;
    this.#all = new Map(
      listed.map(({ files, version }) => {
        const earlier = known.get(files.key);
        return [files.key, earlier?.version === version ? earlier : new Neighbour(files, version)];
      }),
    );
    if (known.size !== listed.length || [...this.#all].some(([key, each]) => known.get(key) !== each))
      [this.#byTrait, this.#byPrint] = [undefined, undefined];
    this.#listAgainAt = listed.length > LARGE_ROOT ? performance.now() + 20 * (finished - started) : 0;
  }
}

/** Records are replaced by renaming, so a state directory's own time changes with each of them. */
function listRoot(root: string): { files: StateFiles; version: string }[] {
  const paths = ['.', CONSENT_COPIES, TOMBSTONES].flatMap((folder) =>
    (ifReadable(() => namesIn(`${root}/${folder}`)) ?? []).flatMap((name) => {
      const key = /(?:^|-)([\da-f]{16})(?:\.json)?$/.exec(name)?.[1];
      return key ? { key, folder, name } : [];
    }),
  );
  return Array.from(
    groupBy(paths, ({ key }) => key),
    ([key, own]) => {
      const times = own.map(({ folder, name }) => ifReadable(() => statOf(`${root}/${folder}/${name}`))?.ctimeMs ?? 0);
      const isSettled = Math.abs(Date.now() - Math.max(...times)) > SETTLED_MS;
      const files = stateFiles(root, key, own.find(({ folder }) => folder === '.')?.name);
      return { files, version: isSettled ? times.join() : `${performance.now()}` };
    },
  );
}

function traitsOf({ folderIds, notes, logs }: Home): string[] {
  const ofLogs = logs.flatMap(({ path, offset, fingerprint }) => [
    basename(unpackedPath(path)),
    `${offset}`,
    fingerprint,
  ]);
  return [...new Set([...folderIds, ...notes.map(({ hash }) => hash), ...ofLogs])];
}

function distinct(matches: { neighbour: Neighbour }[]): Neighbour[] {
  return [...new Set(matches.map(({ neighbour }) => neighbour))];
}
