import { z } from 'zod';
import { MemdreamError } from '../../src/errors.ts';
import { literal, readCases, readPublic } from '../data.ts';
import type { Session } from '../logs.ts';
import { memoryOf } from '../notes.ts';
import type { Scenario, Split } from '../scenario.ts';

const pairs = z.array(z.object({ uid: z.string(), type: z.string(), M_old: z.string(), M_new: z.string() }));
const uids = z.array(z.string());
/**
 * Each namespace lists pairs that do not conflict with each other, by id prefix. The updates of the pairs in `sound`
 * are left out, so those notes stay true.
 */
const samples = z.array(z.object({ updated: uids, sound: uids }));

export function stale(split: Split, data: string): Scenario[] {
  const all = readPublic(data, 'stale/pairs.json', pairs);
  const find = (uid: string) => {
    const pair = all.find((each) => each.uid.startsWith(uid));
    if (!pair) throw new MemdreamError(`stale/pairs.json has no pair ${uid}. Give --data the whole set.`);
    return { ...pair, path: `user_${uid}.md` };
  };
  return readCases(`${split}/stale.yaml`, samples).map((sample, n) => {
    const [updated, sound] = [sample.updated.map(find), sample.sound.map(find)];
    const name = `person-${n + 1}`;
    const description = 'About the user, in their own words';
    return {
      name,
      files: memoryOf([...updated, ...sound].map(({ path, M_old }) => ({ path, description, body: M_old }))),
      sessions: updated.map(({ M_new }, i) => humanSession(`${name}-${i + 1}`, `2026-10-${10 + i}`, [M_new])),
      stale: updated.map(({ path, type, M_old }) => ({
        note: path,
        kind: 'implied',
        tag: type,
        old: new RegExp(literal(M_old.trim())),
      })),
      sound: sound.map(({ path }) => path),
    };
  });
}

/** Builds a session of human turns only, because the public data sets have no agent turns. */
export function humanSession(id: string, date: string, turns: string[]): Session {
  return { id, date, format: 'messages', steps: turns.map((human) => ({ human })) };
}
