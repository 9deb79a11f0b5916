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
  /** The keys of the statements that are left out as passing state. */
  passing: string[];
}

/** The model's plan for a fold. It contains no edits, so it stays valid when the index or other notes change. */
export interface Fold {
  topics: Topic[];
  /** The paths of the topics that were there already. */
  existing: string[];
  episodes: Episode[];
}

/** The stored record of a hub. A hub that is not written yet, or was deleted, has one too. */
export interface HubRecord {
  path: string;
  title: string;
  /** Every note that was ever assigned to the hub. These notes are never grouped again. */
  assigned: string[];
  /** The assigned notes that the hub does not list yet. */
  joining: string[];
  /** A digest of the member notes when the hub's themes were last requested. */
  read?: string | undefined;
}

export interface Wiki {
  hubs: HubRecord[];
  /** The notes that have been considered for a hub. */
  grouped: string[];
}
