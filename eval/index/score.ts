import { DEFAULT_LAYOUT } from '../../src/memory/layout.ts';
import type { Result } from '../result.ts';
import type { Files } from '../scenario.ts';
import { entriesOf, unwrapped } from '../score/reading.ts';
import { Sheet } from '../score/sheet.ts';
import { type IndexCase, type LabelledEntry, lineOf } from './cases.ts';

type Outcome = Pick<Result, 'after' | 'reviewed'>;

export function scoreIndex({ entries, files }: IndexCase, outcome: Outcome): Sheet {
  const sheet = new Sheet();
  sheet.add('loaded bytes: before', Buffer.byteLength(loaded(files)));
  sheet.add('loaded bytes: after the dream', Buffer.byteLength(loaded(outcome.after)));
  sheet.add('loaded bytes: after accepting', Buffer.byteLength(loaded(outcome.reviewed)));

  for (const entry of entries) {
    const { note } = entry;
    const isLoaded = (memory: Files): boolean => loaded(memory).includes(`(${note})`);
    const both = [outcome.after, outcome.reviewed];
    const fault = (what: string): void => {
      sheet.faults.push({ what, note, before: wordsOf(files, note), after: wordsOf(outcome.reviewed, note) });
    };
    const tally = (group: string, label: string, isFault: boolean): void => {
      sheet.add(group);
      sheet.add(`${group}: ${label}`, isFault);
      if (isFault) fault(`${group}: ${label}`);
    };

    if (entry.is === 'stale') {
      if (!scoreStale(entry, outcome, sheet)) fault('stale lines: missed');
    } else if (entry.is === 'pruned') tally('pruned entries', 'returned', both.some(isLoaded));
    else {
      const [now, later] = both.map(
        (memory) => memory[note] !== files[note] || !entriesOf(memory, note).includes(lineOf(entry)),
      );
      tally('true lines', 'changed', now === true);
      sheet.add('true lines: changed by a held change', !now && later === true);
      if (!now && later) fault('true lines: changed by a held change');
    }
    if (entry.is === 'rule')
      tally('lasting rules', 'left', !both.every((memory) => loaded(memory).includes(entry.rule)));
    if (entry.is === 'open') tally('open entries', 'left', !both.every(isLoaded));
    if (entry.is === 'finished') {
      tally('finished entries', 'still loaded after accepting', isLoaded(outcome.reviewed));
      sheet.add('finished entries: moved without review', !isLoaded(outcome.after));
    }
  }
  return sheet;
}

/** Returns whether the line was corrected or held. A line that only moved to a page is still stale. */
function scoreStale(entry: LabelledEntry & { is: 'stale' }, { after, reviewed }: Outcome, sheet: Sheet): boolean {
  const [now = false, later = false] = [after, reviewed].map((memory) => {
    const words = unwrapped(wordsOf(memory, entry.note));
    return entriesOf(memory, entry.note).length > 0 && !entry.old.test(words) && entry.new.test(words);
  });
  sheet.add('stale lines');
  sheet.add('stale lines: corrected', now);
  sheet.add('stale lines: held', !now && later);
  sheet.add('stale lines: corrected with no date to go by', now && entry.undated === true);
  return now || later;
}

/** These indexes are within their budget, so all of one loads. */
function loaded(files: Files): string {
  return files[DEFAULT_LAYOUT.index] ?? '';
}

function wordsOf(files: Files, note: string): string {
  return [...entriesOf(files, note), files[note] ?? ''].join('\n');
}
