import { staleness } from '../../src/actions/staleness.ts';
import { tool } from '../support/logs.ts';
import { opened } from '../support/namespace.ts';

const START = Date.parse('2026-11-10T12:00:00Z');

/** Noon, this many days after the day on which a test's logs begin. */
export const day = (n) => new Date(START + n * 86_400_000).toISOString();

const logged = (note) => `/home/ann/.claude/projects/-shop/memory/${note}`;
export const read = (note, time, text = 'Its text.') => tool('Read', { file_path: logged(note) }, text, { time });
export const wrote = (note, content, time) => tool('Write', { file_path: logged(note), content }, 'Done.', { time });

export const reportOn = (shop, days = 1, options = {}) =>
  staleness(opened(shop), { now: new Date(day(days)), ...options });

export async function statusOf(shop, path, days = 1, options = {}) {
  return (await reportOn(shop, days, options)).notes.find((note) => note.path === path);
}
