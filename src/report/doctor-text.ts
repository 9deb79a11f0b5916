import { count } from '../text/wording.ts';
import { columns, type Paint, paragraphs, safe } from './terminal.ts';

export const TOPICS = [
  'node',
  'config',
  'memory',
  'transcripts',
  'repository',
  'state',
  'disk',
  'model',
  'setup',
  'redis',
] as const;

/** The result of one of `doctor`'s checks. A warning or error message ends with how to fix it. */
export interface Diagnosis {
  topic: (typeof TOPICS)[number];
  result: 'ok' | 'skipped' | 'warning' | 'wrong';
  namespace?: string;
  message: string;
}

/** What memdream can and cannot do here. `next` is set if it lacks a memory, a model or transcripts. */
export interface Abilities {
  can: string[];
  cannot: string[];
  next?: string;
}

export interface Checkup extends Partial<Abilities> {
  ok: boolean;
  /** `wrong` and `warnings` also count the checks that are not listed. */
  wrong: number;
  warnings: number;
  checks: Diagnosis[];
}

export function doctorText(checkup: Checkup, paint: Paint): string {
  const { checks, wrong, warnings, can = [], cannot = [], next } = checkup;
  const colours = { ok: paint.green, skipped: paint.dim, warning: paint.yellow, wrong: paint.red };
  const lines = checks.map(({ topic, result, namespace, message }) => {
    const text = `${namespace === undefined ? '' : `${safe(namespace)}: `}${safe(message)}`;
    return `${colours[result](result.padEnd(7))}  ${topic.padEnd(11)}  ${text}`;
  });
  if (wrong === 0 && next) {
    const rows = (label: string, texts: string[]): [string, string][] =>
      texts.map((text, i) => [i === 0 ? label : '', text]);
    return paragraphs(
      lines,
      columns([...rows('Here it can', can), ...rows('It cannot', cannot), ['Next step', next]], paint.bold),
    );
  }
  const verdict = wrong > 0 ? `${count(wrong, 'thing is', 'things are')} wrong` : 'Nothing is wrong';
  return paragraphs(lines, [paint.bold(`${verdict}${warnings > 0 ? `, with ${count(warnings, 'warning')}` : ''}.`)]);
}
