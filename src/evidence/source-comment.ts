import { groupBy } from '../text/lists.ts';
import type { Evidence } from './evidence.ts';

type Place = Pick<Evidence, 'session' | 'line'>;

const COMMENT = /<!-- from (.*?) -->/g;
const SESSION_LINES = /([\w.@-]+):(\d+(?:,\d+)*)/g;
const REST_OF_UUID = /(?<=[\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;

/** The comment under a lesson that cites its turns. Every later session loads it, so it is kept short. */
export function sourceComment(places: Place[]): string {
  const sessions = Array.from(
    groupBy(places, ({ session }) => shortName(session)),
    ([session, group]) => `${session}:${[...new Set(group.map(({ line }) => line))].join(',')}`,
  );
  return `<!-- from ${sessions.join(', ')} -->`;
}

export function withoutSourceComments(text: string): string {
  return text.replace(COMMENT, '');
}

/** Returns a test for the turns that a note's comments cite. A comment may also give whole ids, one for each line. */
export function citedIn(text: string): (place: Place) => boolean {
  const cited = new Set<string>();
  for (const [, list = ''] of text.matchAll(COMMENT)) {
    for (const [, session = '', lines = ''] of list.matchAll(SESSION_LINES))
      for (const line of lines.split(',')) cited.add(`${shortName(session)}:${line}`);
  }
  return ({ session, line }) => cited.has(`${shortName(session)}:${line}`);
}

function shortName(session: string): string {
  return session.replace(/[^\w.@]+/g, '-').replace(REST_OF_UUID, '');
}
