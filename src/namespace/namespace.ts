/** One memory folder and the transcripts that speak for it. Nothing crosses between namespaces. */
export interface Namespace {
  /** As a person would recognise it. */
  name: string;
  /** A real path. */
  memory: string;
  /** Absolute files or folders. */
  transcripts: string[];
}
