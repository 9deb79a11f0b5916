import { readFolder } from '../store/read-folder.ts';
import type { Store } from '../store/store.ts';
import { compareText } from '../text/lists.ts';
import { structuralFindings } from './structure.ts';

export interface CheckResult {
  notes: number;
  findings: { rule: string; note: string; line: number; message: string }[];
}

/** What is wrong with a memory, as far as code can tell without the transcripts. It asks no model. */
export async function check(store: Store): Promise<CheckResult> {
  await store.recover();
  const { folder, problems } = readFolder(store.memory);
  const findings = [
    ...problems.map(({ rule, file, line = 1, message }) => ({ rule, note: file, line, message })),
    ...structuralFindings(folder, store.state()).map(({ rule, note, line, message }) => ({
      rule,
      note,
      line,
      message,
    })),
  ];
  return {
    notes: folder.notes.length,
    findings: findings.sort((a, b) => compareText(a.note, b.note) || a.line - b.line),
  };
}
