import type { RepoReading } from '../evidence/repo/facts.ts';
import type { Exclusions } from '../evidence/transcripts/exclusions.ts';
import { followLogs, listTranscripts, openUnread, rewound } from '../evidence/transcripts/listing.ts';
import type { LogFile } from '../evidence/transcripts/transcript.ts';
import type { UnreadTranscripts } from '../evidence/transcripts/windows.ts';
import type { Folder } from '../memory/folder.ts';
import { type Layout, PRESETS } from '../memory/layout.ts';
import { findLayout } from '../store/find-layout.ts';
import { homeIn } from '../store/home.ts';
import { ifReadable } from '../store/neighbours.ts';
import { listFolder, readFolder } from '../store/read-folder.ts';
import type { Store } from '../store/store.ts';
import { borrowedBy } from './borrowed.ts';
import type { Fleet } from './fleet.ts';
import { followMove } from './moves.ts';
import type { Namespace } from './namespace.ts';
import { isRepoOf } from './repo.ts';
import { DEFAULT_SETTINGS, type Settings } from './settings.ts';

/** A namespace with its store and its settings: what every action takes. */
export class OpenNamespace {
  readonly namespace: Namespace;
  readonly store: Store;
  readonly settings: Settings;
  /** Undefined for a folder that is not in a config. */
  readonly fleet: Fleet | undefined;
  /** Called when an action was stored, but the summary for the fleet's views could not be brought up to date. */
  onSummaryError: (error: unknown) => void = () => {};
  /** The latest result of `consultRepo`, so that a front end can say what was and was not checked. */
  lastReading: RepoReading | undefined;

  constructor(
    namespace: Namespace,
    store: Store,
    settings: Settings = DEFAULT_SETTINGS,
    fleet?: Fleet,
    followsMoves = true,
  ) {
    this.namespace = namespace;
    this.store = followsMoves ? followMove(namespace, store) : store;
    this.settings = settings;
    this.fleet = fleet;
  }

  /** The layout comes from the config or a flag, else the last dream, else an erased workspace, else the folder. */
  layout(): Layout {
    const chosen = this.namespace.layout ?? this.store.storedLayout();
    return findLayout(this.store.memory, chosen ?? (this.wasWorkspace() ? PRESETS.openclaw : undefined));
  }

  wasWorkspace(): boolean {
    return this.store.consent.tombstone()?.workspace === true;
  }

  readFolder(): ReturnType<typeof readFolder> {
    return readFolder(this.store.memory, this.layout());
  }

  /**
   * Lists every file whose change could matter to a dream. A sweep cannot afford to parse each state, and only a
   * workspace's layout leaves files out, so the stored layout is read only for a workspace.
   */
  listWatchedNotes(): ReturnType<typeof listFolder> {
    const shown = findLayout(this.store.memory, this.namespace.layout);
    return listFolder(this.store.memory, shown.notesIn ? this.layout() : shown);
  }

  /** Lists the namespace's configured transcripts and its recordings. */
  listTranscripts(): ReturnType<typeof listTranscripts> {
    const { transcripts, memory, unnamed } = this.namespace;
    return listTranscripts([...transcripts, this.store.recordings], memory, unnamed);
  }

  /** Opens every log from its start, except for the parts that the person has withheld. */
  readableTranscripts(): UnreadTranscripts {
    const { files } = this.listTranscripts();
    const { cursors } = followLogs(files, ifReadable(() => this.store.state().cursors) ?? {});
    const { unread } = openUnread(files, rewound(cursors), this.namespace.memory);
    return { ...unread, exclusions: this.exclusions(files) };
  }

  /** What must not be read of these logs, whether it was withheld in this namespace or in another that had them. */
  exclusions(logs: LogFile[]): Exclusions | undefined {
    const all = [
      this.store.consent.exclusions() ?? [],
      Object.values(borrowedBy(this.namespace, this.store, logs)),
    ].flat();
    if (all.length === 0) return undefined;
    return { silences: all.flatMap(({ silences }) => silences), turns: all.flatMap(({ turns }) => turns) };
  }

  /** The sources that a pause or an erasure covers: those given now, and those that the last command was given. */
  knownSources(): string[] {
    return [...this.namespace.transcripts, ...(ifReadable(() => homeIn(this.store.dir).sources) ?? [])];
  }

  /** While a namespace is paused, nothing may be learned, served or recorded. */
  isPaused(): boolean {
    return this.store.consent.isPaused(this.settings);
  }

  /** Reads the repository, unless there is none, or it merely contains the memory. Call this and not `readRepo`. */
  async consultRepo(folder: Folder, usesCache = true): Promise<RepoReading | undefined> {
    const { repo, memory } = this.namespace;
    this.lastReading = repo && (await isRepoOf(memory, repo)) ? await this.readRepo(folder, usesCache) : undefined;
    return this.lastReading;
  }

  /** What the repository shows about the references in `folder`. */
  async readRepo(folder: Folder, usesCache = true): Promise<RepoReading> {
    const { repo, memory } = this.namespace;
    if (!repo) return { warnings: [] };
    const { readRepo } = await import('../evidence/repo/read.ts');
    const { store } = this;
    const forgotten = (): number | undefined => ifReadable(() => store.consent.choices().forgotten);
    const mayCache = (): boolean => ifReadable(() => !store.isErased() && !this.isPaused()) === true;
    const [before, cacheDir] = [forgotten(), usesCache && mayCache() ? store.place.own.repoCache : undefined];
    const reading = await readRepo(repo, { path: memory, folder, stateRoot: store.place.root }, cacheDir);
    // No lock is held, so the cache may have been written just after a `forget` or an `erase` removed it.
    if (cacheDir && (forgotten() !== before || !mayCache())) store.place.dropRepoCache();
    return reading;
  }
}
