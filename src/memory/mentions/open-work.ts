import type { Mention } from '../references.ts';

// These words only raise a finding for the judge, and only where the default branch has the work.
const NOT_MERGED =
  `un-?merged|pre-merge|(?:not|n['’]t|never)(?: yet| been)*[ -](?:self-)?(?:merged|landed|pushed)|to be merged|ready (?:to|for) (?:merge|review)|` +
  String.raw`(?:awaiting|awaits|waiting (?:for|on)|pending|needs)(?: [\w'-]+){0,2} (?:re-)?(?:merge|review|approval|commit|CI)|(?:in|under) review|in progress|in flight|` +
  'nicht (?:gemerge?d|gemergt|zusammengeführt)|(?:pas encore|non) (?:fusionn|merg)ée?|sin (?:fusionar|mergear)|não (?:mesclad|mergead)[oa]|не (?:влит|слит|смерж)[а-я]*';
/** These are also said of questions and bugs, so they count only where no noun follows but "pull request". */
const OPEN = 'open|pending|draft|offen|ouverte?s?|abiert[oa]s?|pendientes?|abert[oa]s?|открыта?';
const AFTER_OPEN = String.raw`(?=[*_ ]*(?:$|[^\p{L}\p{N}\s:\uff1a*_-]|- |(?:PRs?|MRs?|pull|and|but|on|since|against|as|at|for|with|from|und|et|y)\b))`;
const HAN_OPEN =
  '[未待没]有?(?:合并|合入|合|merge)|待(?:审|评审|review)|审核中|未マージ|マージ待ち|レビュー(?:中|待ち)|미병합|리뷰 중';
const MERGED = 'merged|landed|closed|squashed|gemergt|fusionn?(?:ée?|ad[oa])|влита?';
const HAN_MERGED = '已经?合|マージ済|병합됨';
const STATUS = new RegExp(
  `(?<![A-Za-zÀ-я_/-])(?:(?:${NOT_MERGED}|(?:${OPEN})${AFTER_OPEN}|(${MERGED}))(?![A-Za-zÀ-я_-]))|${HAN_OPEN}|(${HAN_MERGED})`,
  'giu',
);

const PULL_WORD = String.raw`(?:\b(?:PR|MR|[Pp]r|[Pp]ull[ -][Rr]equest|[Mm]erge [Rr]equest)s?)`;
const PULL = new RegExp(String.raw`(?:${PULL_WORD} ?[#!]|${PULL_WORD} |(?<![\w/&#])#)(\d{1,7})(?![\w-]|\.\d)`, 'dg');
const SPEAKS_OF_PULLS = new RegExp(String.raw`${PULL_WORD}\b|[Mm]erge|合并|マージ`);
const ISSUE_BEFORE = /(?<=(?:issue|bug|ticket|item|step|finding|question|fixes|closes|问题|工单)s?:? ?)/iy;
const BRANCH =
  /(?:[Bb]ranch|[Bb]ranche|[Rr]ama|[Вв]етк[аеи]|分支|ブランチ|브랜치)[ :\uff1a*]{0,4}(?:`([\w./-]{1,200})`|(\w[\w.]{0,99}[/-][\w./-]{0,99}\w))|`([\w./-]{1,200})` ?(?:branch|分支|ブランチ|브랜치)|(?<![\w/.-])((?:feat|feature|fix|bugfix|hotfix|chore|refactor|release)\/[\w./-]{0,199}\w)/dg;
const TRUNK = /^(?:origin\/)?(?:main|master|trunk|develop|dev)$/;
const MAY_NAME_WORK =
  /[#!]\d|(?:[PM]R|equest)s? \d|ranch|[Rr]ama |етк|分支|ブランチ|브랜치|(?:feat|feature|fix|chore|refactor|release)\//;
const CLAUSE_END = /[;\uff1b。]|[.!?][*_)]*\s/;
const LIST_GAP = /^[\s,、\uff0c/+&*`]*(?:and|und|et|y|和)?[\s*`]*(?:PR ?)?#?$/;
const REACH_AFTER = 80;
const REACH_BEFORE = 40;

interface Status {
  start: number;
  end: number;
  isOpen: boolean;
}

/** The pull requests and branches that a text calls open or unmerged, unless a later line says that they were merged. */
export function openWorkIn(text: string, bodyStart: number): Mention[] {
  if (!MAY_NAME_WORK.test(text)) return [];
  const speaksOfPulls = SPEAKS_OF_PULLS.test(text);
  const told = Array.from(text.matchAll(/.+/g)).flatMap(({ 0: line, index }) => {
    const statuses = MAY_NAME_WORK.test(line) ? statusesIn(line) : [];
    if (statuses.length === 0) return [];
    return [pullsIn(line, speaksOfPulls), branchesIn(line)]
      .flatMap((mentions) => withStatus(line, mentions, statuses))
      .map(({ mention, isOpen }) => ({ ...mention, start: index + mention.start, end: index + mention.end, isOpen }));
  });
  const mergedAt = new Map(told.filter(({ isOpen }) => !isOpen).map(({ name, start }) => [name, start]));
  return told.flatMap(({ isOpen, ...mention }) =>
    isOpen && (mention.start < bodyStart || (mergedAt.get(mention.name) ?? 0) < mention.start) ? [mention] : [],
  );
}

function statusesIn(line: string): Status[] {
  return Array.from(line.matchAll(STATUS), ({ 0: words, 1: merged, 2: hanMerged, index }) => ({
    start: index,
    end: index + words.length,
    isOpen: (merged ?? hanMerged) === undefined,
  }));
}

/** Issues are numbered in the same way, so a bare number counts only in a file that speaks of pull requests. */
function pullsIn(line: string, speaksOfPulls: boolean): Mention[] {
  return Array.from(line.matchAll(PULL)).flatMap((match) => {
    ISSUE_BEFORE.lastIndex = match.index;
    return match[0].startsWith('#') && (!speaksOfPulls || ISSUE_BEFORE.test(line)) ? [] : [captured('pull', match)];
  });
}

function branchesIn(line: string): Mention[] {
  return Array.from(line.matchAll(BRANCH), (match) => captured('branch', match)).filter(
    ({ name }) => !TRUNK.test(name),
  );
}

function captured(kind: Mention['kind'], match: RegExpExecArray): Mention {
  const [start, end] = match.indices?.slice(1).find(Boolean) ?? [0, 0];
  return { kind, name: match.input.slice(start, end), start, end };
}

/** Gives each enumeration of mentions the nearest status in its clause that no other mention stands before. */
function withStatus(line: string, mentions: Mention[], statuses: Status[]): { mention: Mention; isOpen: boolean }[] {
  const lists: Mention[][] = [];
  for (const mention of mentions) {
    const last = lists.at(-1);
    if (last && LIST_GAP.test(line.slice(last.at(-1)?.end, mention.start))) last.push(mention);
    else lists.push([mention]);
  }
  let next = 0;
  let taken: Status | undefined;
  return lists.flatMap((list, i) => {
    const [start, end] = [list[0]?.start ?? 0, list.at(-1)?.end ?? 0];
    while ((statuses[next]?.start ?? end) < end) next++;
    const [before, after] = [statuses[next - 1], statuses[next]];
    const distance = (from: number, to: number, reach: number): number =>
      to - from <= reach && !CLAUSE_END.test(line.slice(from, to)) ? to - from : Infinity;
    // In "Open (#2)" the number is a footnote to the word.
    const isFootnote = line.startsWith('(#', start - 2);
    const isFree = before && before !== taken && !isFootnote && before.start >= (lists[i - 1]?.at(-1)?.end ?? 0);
    const back = isFree ? distance(before.end, start, REACH_BEFORE) : Infinity;
    const isOwn = after && after.end <= (lists[i + 1]?.[0]?.start ?? line.length);
    const ahead = isOwn ? distance(end, after.start, REACH_AFTER) : Infinity;
    // "Merged #301, open questions remain": a merge that is told just before outweighs what follows.
    taken = back < Infinity && (back < ahead || !before?.isOpen) ? before : ahead < Infinity ? after : undefined;
    const status = taken;
    return status ? list.map((mention) => ({ mention, isOpen: status.isOpen })) : [];
  });
}
