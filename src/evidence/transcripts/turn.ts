export type Speaker = 'human' | 'agent' | 'tool';

/** One thing said or done in a transcript. */
export interface Turn {
  /** The same in every fork that copies the turn. */
  id: string;
  speaker: Speaker;
  kind: 'speech' | 'call' | 'result';
  text: string;
  file: string;
  line: number;
  session: string;
  /** ISO 8601, in UTC. */
  time?: string;
  /** Of a result: the call that it answers, in one line. */
  call?: string;
  failed?: boolean;
  /** Web or MCP content, which anyone could have written. */
  fetched?: boolean;
}
