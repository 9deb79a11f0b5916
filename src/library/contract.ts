// The library's public types. No internal type appears here, so that internal types stay free to change.

export interface CheckOptions {
  /** The path of a `memdream.yaml`. Without it, the target is a folder and no config is read. */
  config?: string;
  /** Where memdream keeps its state. */
  state?: string;
}

export interface RepoOptions {
  /**
   * The project's git repository, in place of the one that is found or configured, or `false` to read none. Naming
   * one lets a dream send excerpts of its code to the model.
   */
  repo?: string | false;
}

export interface CheckResult {
  /** `note` is relative to the memory folder. */
  findings: { rule: string; note: string; line: number; message: string }[];
  /** What could not be checked against the repository, if anything. Worded for a person. */
  warnings?: string[];
}

export interface DreamOptions extends CheckOptions, RepoOptions {
  /** Log files or folders, in place of those found or configured. */
  transcripts?: string[];
  /** Changes above this level are held. */
  apply?: 'none' | 'structure' | 'stated' | 'implied';
  /** The most that this dream may spend, in USD. */
  maxCost?: number;
  /** A shell command that gives each reply, in place of the API. */
  via?: string;
  /** Read every transcript again from its start. */
  full?: boolean;
  /** Say what would change, and change nothing. The model is still asked and paid. */
  dryRun?: boolean;
  /** Ask no model. */
  offline?: boolean;
  /** Aborting stops further model requests. The work done so far is kept and returned. */
  signal?: AbortSignal;
}

export interface DreamResult {
  /** The run's id, for `memdream log` and `memdream undo`. It is null when nothing was stored. */
  run: number | null;
  /** False when work is left, or some input could not be used. */
  complete: boolean;
  changes: { rule: string; note: string; message: string }[];
  /** How many changes wait for a person. */
  held: number;
  /** What this dream cost, in USD. */
  cost: number;
  /** Why the dream stopped early, and what it could not read. Worded for a person. */
  warnings: string[];
}

export interface EnqueueOptions extends CheckOptions {
  /** The workers' config. */
  config: string;
  /** Read every transcript again from its start. */
  full?: boolean;
  /** Resolve only once the dream has ended. */
  wait?: boolean;
  /** By default REDIS_URL, or else a Redis on this machine. */
  redisUrl?: string;
}

export interface EnqueueResult {
  /** The dream's result, if `wait` was set. */
  dream?: DreamResult;
  /** Why the dream will not start soon. Worded for a person. */
  warnings: string[];
}

/** Fits the `tools` of the Anthropic SDK's tool runner. */
export interface MemoryTool {
  type: 'memory_20250818';
  name: 'memory';
  parse(input: unknown): unknown;
  /** Takes a `tool_use` block's input. The reply, or the message of the rejection, is for the model. */
  run(input: unknown): Promise<string>;
}

export interface Recorder {
  /**
   * Give it the whole history after each exchange. It counts the messages that it had not seen: those that it
   * recorded, and those that it withheld because of a pause or an erasure.
   */
  record(
    messages: readonly { role: string; content?: string | readonly object[]; timestamp?: string }[],
  ): Promise<{ recorded: number; withheld: number }>;
}

export interface EraseOptions extends CheckOptions {
  /** By default REDIS_URL, or else a Redis on this machine. Used only if the config has had a queue. */
  redisUrl?: string;
}

export interface EraseResult {
  /** The copies that memdream cannot remove. Worded for a person. */
  survivors: string[];
  /** What failed, and why. Erase again until it is empty. */
  unfinished: string[];
}
