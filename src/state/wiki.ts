export interface Topic {
  path: string;
  title: string;
  description: string;
}

/** A note that is to go into a topic, as long as it still has this hash. */
export interface Episode {
  path: string;
  hash: string;
  topic: string;
  /** The keys of the sayings that are left out. */
  passing: string[];
}

/** What the model decided. It holds no edit, so it outlasts changes to the index and to other notes. */
export interface Fold {
  topics: Topic[];
  /** The paths of the topics that were there already. */
  existing: string[];
  episodes: Episode[];
}

/** What the state keeps of a hub, also of one that is not written yet, or is gone. */
export interface HubRecord {
  path: string;
  title: string;
  /** Every note that was ever put in it. None of them founds another hub. */
  assigned: string[];
  /** Those that are still to be written into it. */
  joining: string[];
  /** A digest of what its writer last read. */
  read?: string | undefined;
}

export interface Wiki {
  hubs: HubRecord[];
  /** The notes that have been considered for a hub. */
  grouped: string[];
}
