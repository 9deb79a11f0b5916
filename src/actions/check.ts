import { structuralFindings } from '../dream/repairs.ts';
import { ruleFindings } from '../dream/rule-findings.ts';
import type { Layout } from '../memory/layout.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { repairLinks } from '../passes/links/findings.ts';
import { isFixable } from '../state/finding.ts';
import { readFolder } from '../store/read-folder.ts';
import type { Store } from '../store/store.ts';
import { compareText } from '../text/lists.ts';

export interface CheckResult {
  notes: number;
  findings: { rule: string; note: string; line: number; message: string }[];
  /** A dream with no model would repair some of them. */
  repairable: boolean;
}

/** What is wrong with a memory, as far as code can tell without the transcripts. It asks no model. */
export async function check(store: Store, rules?: Namespace['rules'], layout?: Layout): Promise<CheckResult> {
  await store.recover();
  const state = store.state();
  const { folder, problems } = readFolder(store.memory, layout ?? state.layout);
  const structural = structuralFindings(folder, state);
  const ofRules = await ruleFindings({ memory: store.memory, rules }, state, folder);
  const findings = [...problems.map((problem) => ({ ...problem, note: problem.file })), ...structural, ...ofRules]
    .map(({ rule, note, line = 1, message }) => ({ rule, note, line, message }))
    .sort((a, b) => compareText(a.note, b.note) || a.line - b.line);
  const repairable =
    structural.some((finding) => isFixable(finding) || !['broken-link', 'duplicate'].includes(finding.rule)) ||
    (structural.length > 0 && repairLinks(folder, state, false).length > 0);
  return { notes: folder.notes.length, findings, repairable };
}
