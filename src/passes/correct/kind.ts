import { isFromRepo } from '../../evidence/evidence.ts';
import type { Finding } from '../../state/finding.ts';
import type { Suspect } from '../../state/leads.ts';
import { verifyBy } from '../../state/ledger.ts';
import { defineKind } from '../kind.ts';

export const CORRECTION = defineKind('contradiction', {
  title: 'Correction',
  isEditable: true,
  requeue(state, { finding, suspects }) {
    // A check that has read no line makes its note due again.
    const checks = finding.evidence.some(isFromRepo) ? state.ledger[finding.note]?.code : undefined;
    for (const check of Object.values(checks ?? {})) check.lines = '';
    const keyOf = ({ subject, cited }: Suspect): string => [subject, ...cited].join('\n');
    const queued = new Set(state.suspects.map(keyOf));
    state.suspects.push(...suspects.filter((suspect) => !queued.has(keyOf(suspect))));
  },
  // A correction counts against its note once, however many dreams hold it.
  onProposed({ ledger, held }, { note, fix }) {
    const record = ledger[note];
    if (record && !held.some(({ keys }) => keys.some((key) => fix.keys.includes(key)))) record.contradictions++;
  },
  onApplied({ ledger }, { finding }) {
    const record = ledger[finding.note];
    if (record) verifyBy(record, finding.evidence);
  },
  onRejected({ ledger }, { change }) {
    const record = ledger[change.note];
    if (record) record.contradictions = Math.max(0, record.contradictions - 1);
  },
});

export function isCorrection({ rule }: Pick<Finding, 'rule'>): boolean {
  return rule === CORRECTION.rule;
}
