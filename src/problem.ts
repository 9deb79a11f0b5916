/** Input that could not be used. The rest of the work goes on. */
export interface Problem {
  rule: string;
  /** A note's path relative to the memory folder, or a transcript's path. */
  file: string;
  line?: number;
  /** The cause and the next step. */
  message: string;
}
