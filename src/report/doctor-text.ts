import { count } from '../text/wording.ts';
import { type Paint, paragraphs, safe } from './terminal.ts';

export const TOPICS = ['node', 'config', 'memory', 'transcripts', 'state', 'disk', 'model', 'redis'] as const;

/** What `doctor` found out about one thing. A message of trouble ends with how to mend it. */
export interface Diagnosis {
  topic: (typeof TOPICS)[number];
  result: 'ok' | 'skipped' | 'warning' | 'wrong';
  namespace?: string;
  message: string;
}

export interface Checkup {
  ok: boolean;
  /** These two count all, listed or not. */
  wrong: number;
  warnings: number;
  checks: Diagnosis[];
}

export function doctorText({ checks, wrong, warnings }: Checkup, paint: Paint): string {
  const colours = { ok: paint.green, skipped: paint.dim, warning: paint.yellow, wrong: paint.red };
  const lines = checks.map(({ topic, result, namespace, message }) => {
    const text = `${namespace === undefined ? '' : `${safe(namespace)}: `}${safe(message)}`;
    return `${colours[result](result.padEnd(7))}  ${topic.padEnd(11)}  ${text}`;
  });
  const verdict = wrong > 0 ? `${count(wrong, 'thing is', 'things are')} wrong` : 'Nothing is wrong';
  return paragraphs(lines, [paint.bold(`${verdict}${warnings > 0 ? `, with ${count(warnings, 'warning')}` : ''}.`)]);
}
