import type { RuleId } from '../state/finding.ts';
import { archivePass } from './archive/pass.ts';
import { codePass } from './code/pass.ts';
import { confirmPass } from './confirm/pass.ts';
import { correctPass } from './correct/pass.ts';
import { echoesPass } from './echoes/pass.ts';
import { entriesPass } from './entries/pass.ts';
import { groupPass } from './hubs/group-pass.ts';
import { hubsPass } from './hubs/pass.ts';
import { indexPass } from './index/pass.ts';
import { CONFIRMATION, EDIT, type FindingKind, FORGOTTEN, UNDO } from './kind.ts';
import { learnPass } from './learn/pass.ts';
import { linksPass } from './links/pass.ts';
import { mergePass } from './merge/pass.ts';
import type { Pass } from './pass.ts';
import { placementPass } from './placement/pass.ts';
import { repoPass } from './repo/pass.ts';
import { rewindsPass } from './rewinds/pass.ts';
import { rulesPass } from './rules/pass.ts';
import { screenPass } from './screen/pass.ts';
import { topicsPass } from './topics/pass.ts';

/**
 * Every pass, in the order in which a dream runs them. The changes of one stage are part of the requests of the next.
 * The passes of one stage ask in the same rounds, and the earlier one is served first when money is short.
 */
export const STAGES: Pass[][] = [
  // Suspects from earlier dreams are judged before anything new is screened, so a cost cap cannot starve them.
  [correctPass],
  [screenPass],
  [echoesPass],
  [correctPass, learnPass],
  [codePass],
  [topicsPass, archivePass],
  [confirmPass, mergePass, groupPass],
  // Notes that disagree are judged during the merge pass, which can leave new corrections to confirm.
  [confirmPass],
  [rewindsPass, linksPass, repoPass, placementPass, entriesPass, rulesPass, hubsPass, indexPass],
];

export function allPasses(): Pass[] {
  return [...new Set(STAGES.flat())];
}

/** A run stored by a later version may have a rule that is unknown here. Such a rule gets a kind with no traits. */
export function kindOf({ rule }: { rule: RuleId }): FindingKind {
  const kinds = [...allPasses().flatMap((pass) => pass.kinds), UNDO, EDIT, CONFIRMATION, FORGOTTEN];
  return kinds.find((kind) => kind.rule === rule) ?? { rule };
}
