import type { Layout } from '../memory/layout.ts';
import type { RuleSource } from './rule-sources.ts';

/** One memory folder, the transcripts that speak for it, and its rules. Nothing crosses between namespaces. */
export interface Namespace {
  /** As a person would recognise it. */
  name: string;
  /** A real path. */
  memory: string;
  /** The id of a hosted store. `memory` is then its private copy. */
  memoryStore?: string;
  /** Absolute files or folders. */
  transcripts: string[];
  /** Rule files inside the memory folder count without being listed. */
  rules?: RuleSource[] | undefined;
  /** What the config or a flag chose. `OpenNamespace.layout` gives the one in force. */
  layout?: Layout | undefined;
}
