import { isSettled } from '../../state/code-checks.ts';
import type { Finding } from '../../state/finding.ts';
import type { CheckInput, Pass } from '../pass.ts';
import { deadReferences } from './dead.ts';
import { findingFor, REPO_GONE, REPO_MERGED, REPO_MOVED } from './findings.ts';
import { repairMoves } from './repairs.ts';

/** Reports what the notes cite and the repository has moved, removed or merged, and repairs the paths that only moved. */
export const repoPass: Pass = {
  kinds: [REPO_MOVED, REPO_GONE, REPO_MERGED],
  check: reportDead,
  // A repair that has to wait is left to the end of the dream, when the note has its final text.
  *prepare(context) {
    const { policy, folder } = context.plan;
    for (const finding of repairMoves(context)) if (!policy.hold(finding, folder)) yield finding;
  },
  repair: repairMoves,
};

function reportDead({ folder, state, repo }: CheckInput): Finding[] {
  if (!repo) return [];
  return folder.files.flatMap((file) => {
    const open = deadReferences(file, repo).filter((reference) => !isSettled(state, file, reference));
    const findings = open.map((reference) => ({ ...findingFor(file, reference), about: reference.name }));
    // A link often has the same path as its label and as its address.
    return [...new Map(findings.map((finding) => [`${finding.line} ${finding.message}`, finding])).values()];
  });
}
