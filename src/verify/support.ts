import { entryLine } from '../memory/index/entries.ts';
import type { Subject } from '../memory/subjects.ts';
import { clip } from '../text/wording.ts';
import { fullDatesIn, withoutDerivedDates } from './dates.ts';
import { VerificationError } from './error.ts';
import { alteredParts, type Fact, factsIn, knownFrom } from './facts.ts';
import type { Citation } from './trust.ts';

const RELATIVE_DAY = /\b(?:yesterday|last night|tomorrow|hier|demain)\b/gi;

/** Returns the facts that a change adds. Throws a `VerificationError` if one is not in the note or a cited turn. */
export function supportedFacts(subject: Subject, cited: Citation[], before: string, after: string): Fact[] {
  const own = [subject.file.role === 'note' ? subject.file.text : subject.text, ...subject.entries.map(entryLine)];
  const said = cited.flatMap(({ turn }) => [turn.text, turn.call ?? '']);
  const [inNote, inEvidence, known] = [knownFrom(own), knownFrom(said), knownFrom([...own, ...said])];

  const day = after.match(RELATIVE_DAY)?.find((text) => inEvidence({ kind: 'code', text }) && !before.includes(text));
  if (day) throw new VerificationError(`"${day}" will be wrong when the note is read; give the date`);

  const sources = [...cited.map(({ turn, quote }) => ({ ...turn, quote })), ...own.map((text) => ({ text }))];
  const undated = withoutDerivedDates(after, sources);
  const date = fullDatesIn(undated).find(
    (fact) => !known(fact) && !alteredParts(fact, fullDatesIn(before))?.every(inEvidence),
  );
  if (date) throw new VerificationError(`the date ${date.text} follows from none of the turns that it cites`);

  const old = factsIn(before);
  // A date that was taken out of a path or a code span leaves a fragment, so those are read from the whole text.
  const facts = [
    ...factsIn(after).filter(({ kind, text }) => kind !== 'number' && withoutDerivedDates(text, sources).trim() !== ''),
    ...factsIn(undated).filter(({ kind }) => kind === 'number'),
  ];
  return facts
    .filter((fact) => !inNote(fact))
    .flatMap((fact) => {
      if (known(fact)) return fact;
      const parts = alteredParts(fact, old);
      if (parts?.every(inEvidence)) return parts;
      throw new VerificationError(`"${clip(fact.text, 80)}" is in neither the note nor the turns that it cites`);
    });
}
