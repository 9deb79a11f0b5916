import type { Abilities } from '../report/doctor-text.ts';

export interface Means {
  hasMemory: boolean;
  hasModel: boolean;
  hasTranscripts: boolean;
  hasRepo: boolean;
  /** How to give a model to the memories that were checked. */
  modelStep: string;
}

/** What memdream can and cannot do with what it has found, and the one step that would add the most. */
export function abilitiesWith({ hasMemory, hasModel, hasTranscripts, hasRepo, modelStep }: Means): Abilities {
  if (!hasMemory) {
    const next = 'Run it in a project that has a Claude Code memory, or name a folder of notes: memdream doctor FOLDER';
    return { can: [], cannot: ['check or dream anything: it found no memory'], next };
  }
  const lacks = [!hasModel && 'no model', !hasTranscripts && 'no transcripts'].filter(Boolean).join(' and ');
  const jobs: [job: string, lacks: string | false][] = [
    ['find and repair broken links and index faults', false],
    ['find the notes that cite code which has moved or gone', !hasRepo && 'no repository'],
    ['merge duplicates and find contradictions', !hasModel && 'no model'],
    ['correct notes from what was said in sessions', lacks],
  ];
  const next = hasModel ? 'Name the logs of its sessions, with --transcripts or in the config.' : modelStep;
  return {
    can: jobs.flatMap(([job, lacking]) => (lacking ? [] : job)),
    cannot: jobs.flatMap(([job, lacking]) => (lacking ? `${job}: it has ${lacking}` : [])),
    ...(lacks && { next }),
  };
}
