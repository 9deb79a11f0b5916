import { count } from '../text/wording.ts';
import { type Paint, paragraphs, safe } from './terminal.ts';

export const TOPICS = [
  'node',
  'config',
  'memory',
  'transcripts',
  'repository',
  'state',
  'disk',
  'model',
  'redis',
] as const;

/** The result of one of `doctor`'s checks. A warning or error message ends with how to fix it. */
export interface Diagnosis {
  topic: (typeof TOPICS)[number];
  result: 'ok' | 'skipped' | 'warning' | 'wrong';
  namespace?: string;
  message: string;
}

export interface Checkup {
  ok: boolean;
  /** `wrong` and `warnings` also count the checks that are not listed. */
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
