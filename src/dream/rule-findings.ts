import type { Folder } from '../memory/folder.ts';
import { Note } from '../memory/note.ts';
import { redact } from '../model/redact.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { type Rules, readRules } from '../namespace/read-rules.ts';
import { reportOverlap, reportRuleFiles } from '../passes/rules/findings.ts';
import type { Overlap } from '../passes/rules/overlaps.ts';
import type { Finding } from '../state/finding.ts';
import type { State } from '../state/state.ts';

/** All findings about a namespace's rules, as its files are now. It asks no model. */
export function ruleFindings(
  namespace: Pick<Namespace, 'memory' | 'rules'>,
  state: Pick<State, 'rules'>,
  folder: Folder,
): Promise<Finding[]> {
  return findingsOf(readRules(namespace, folder), folder, state.rules?.overlaps);
}

export async function findingsOf(rules: Rules, folder: Folder, overlaps: Overlap[] = []): Promise<Finding[]> {
  const files = rules.files.map(({ path, text }) => new Note(path, text));
  return [
    ...rules.faults.map(({ file, line = 1, ...rest }) => ({ ...rest, note: file, line, evidence: [] })),
    ...reportRuleFiles(files, folder),
    ...(await overlapFindings(rules, folder, overlaps)),
  ];
}

/** The model quoted redacted lines, so they are looked for in redacted text. */
export async function overlapFindings(rules: Rules, folder: Folder, overlaps: Overlap[]): Promise<Finding[]> {
  const paths = [...new Set(overlaps.flatMap(({ note, rule }) => [note.path, rule.path]))];
  const texts = await redact(
    paths.map((path) => (rules.files.find((file) => file.path === path) ?? folder.get(path))?.text ?? ''),
  );
  return overlaps.flatMap((overlap) => reportOverlap(overlap, (path) => texts[paths.indexOf(path)] ?? ''));
}
