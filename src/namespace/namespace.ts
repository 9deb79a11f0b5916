import type { Layout } from '../memory/layout.ts';
import type { RuleSource } from './rule-sources.ts';

/** One memory folder, the transcripts that speak for it, and its rules. Nothing crosses between namespaces. */
export interface Namespace {
  /** As a person would recognise it. */
  name: string;
  /** A real path. */
  memory: string;
  /** Absolute files or folders. */
  transcripts: string[];
  /** Rule files inside the memory folder count without being listed. */
  rules?: RuleSource[] | undefined;
  /** Absent: that of the last dream, or else the one that the folder shows. */
  layout?: Layout | undefined;
}
