import type { Layout } from '../memory/layout.ts';
import type { RepoPlace } from './repo.ts';
import type { RuleSource } from './rule-sources.ts';

/** One memory folder, with its transcripts and its rules. No data crosses between namespaces. */
export interface Namespace {
  /** The name that is shown to people. */
  name: string;
  /** The real path of the memory folder. */
  memory: string;
  /** The id of a hosted store. `memory` is then its local mirror. */
  memoryStore?: string;
  /** Absolute paths of log files or folders. */
  transcripts: string[];
  /** The transcripts that memdream found by itself. Nobody named them, so a file among them may be a side file. */
  unnamed?: string[] | undefined;
  /** Rule files inside the memory folder count without being listed. */
  rules?: RuleSource[] | undefined;
  /** The project's git repository. `OpenNamespace.consultRepo` reads it. */
  repo?: RepoPlace | undefined;
  /** The layout that the config or a flag chose. `OpenNamespace.layout` returns the one in effect. */
  layout?: Layout | undefined;
}
