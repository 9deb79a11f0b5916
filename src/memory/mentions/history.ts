import type { Span } from '../../text/spans.ts';
import type { Mention } from '../references.ts';

// These words only silence a finding. A language that is missing here costs a question to the judge, and no more.
const GONE =
  'removed|deleted|dropped|retired|replaced|renamed|superseded|deprecated|obsolete|gone|dead|killed|abandoned|' +
  'entfernt|gelöscht|ersetzt|umbenannt|supprimée?s?|remplacée?s?|renommée?s?|eliminad[oa]s?|removid[oa]s?|' +
  'reemplazad[oa]s?|substituíd[oa]s?|renombrad[oa]s?|удал[её]н[аоы]?|замен[её]н[аоы]?|переименован[аоы]?';
const WORD_BEFORE =
  `${GONE}|not|no|never|nor|avoid|instead of|rather than|in place of|replaces?|replacing|supersedes|formerly|previously|` +
  `originally|was|were|old|former|legacy|ex|used to (?:be|live in|use)|(?:was|were|formerly|previously) (?:in|at|called|named)|` +
  `(?:renamed|moved|migrated|extracted|ported|split) (?:from|out of)|(?:don['’]t|not|never|no longer) (?:uses?|calls?|runs?|recreate|reintroduce)|` +
  'nicht|kein|statt|anstatt|früher|ehemals|pas|au lieu de|remplace|anciennement|ancien|en (?:lugar|vez) de|em vez de|reemplaza a|' +
  'sustituye a|substitui|antes|antigu[oa]|não|не|вместо|заменяет|раньше|бывший';
const HAN_BEFORE =
  '(?:删除?|删掉|移除|去掉|退役|废弃|弃用|取代|替代|替换|代替)[了掉]?|不是|而非|(?:不要|不再|别|勿)再?(?:使?用)?|没有|不存在|[原旧][来先有]?[的为是名叫]?|之前的';
const WORD_AFTER =
  String.raw`(?:(?:is|are|was|were|has|have|had|been|got|now|all|both|also|since|later|then|already|wurden?|ist|a été|est|fue|foi|был[аои]?)\s+){0,4}` +
  String.raw`(?:${GONE}|no longer|(?:does|do|did)(?: not|n['’]t) exist|never existed|used to|became)(?![\p{L}-])`;
const HAN_AFTER =
  '[均都也等]?(?:(?:已经?|被|已被)[全整]?[部体个]?(?:删|移除|废|弃用|退役|下线|取代|替|改名|更名|重命名|不)|删除|退役|废弃|不再|不存在|改名|更名|改为)|' +
  '(?:[はをが] ?)(?:削除|廃止|使わな)|ではなく|の代わり|[은는을를이가]? ?(?:삭제|제거|대신)';

/** "All removed" comes at the end of the clause that lists them. */
const HAN_ALL = String.raw`[^。,;\uff0c\uff1b\n]{0,100}?(?:全部|均|都|整[层个])已?(?:移除|删)`;

const MARKS = String.raw`[\s\x60*_"'“”「」(\uff08:\uff1a]{0,6}`;
const TOLD_BEFORE = new RegExp(
  String.raw`(?<=(?:(?<![\p{L}\p{N}_\x60-])(?:${WORD_BEFORE})(?: (?:the|an?|its|our))?(?: (?:unused|stale|orphaned|whole|entire|duplicate))?(?=[^\p{L}\p{N}])|${HAN_BEFORE})${MARKS})`,
  'iuy',
);
const NOUN = '(?:(?:file|folder|dir|directory|module|script|function|class|component|hook|helper|flag|table)s? )?';
const TOLD_AFTER = new RegExp(
  String.raw`[ \t\x60*_"'“”「」(\uff08:\uff1a—–-]{0,6}${NOUN}(?:${WORD_AFTER}|${HAN_AFTER})|${HAN_ALL}`,
  'iuy',
);
const LIST_GAP = /^[\s`*,、\uff0c/+&]*(?:(?:and|or|und|oder|et|ou|y|и|或|和|与|及)[\s`*]*)?$/;
const ARROW_GAP = /^[\s`*]*(?:-{1,2}>|=>|[→⇒⟶➜])[\s`*]*$/;
const LONGEST_GAP = 12;

/** A mention with what is written as part of it: the rest of its code span, or its arguments and line number. */
export interface Placed {
  mention: Mention;
  whole: Span;
}

/** The mentions that the text tells as history, or warns against. `placed` is in the order of the text. */
export function toldAsHistory(text: string, placed: Placed[]): Mention[] {
  const arrows = placed.map(({ mention, whole }, i) => {
    const next = placed[i + 1];
    return isGap(ARROW_GAP, text, whole, next?.whole) || isGap(ARROW_GAP, text, mention, next?.mention);
  });
  // One arrow between two names of a kind is a renaming. Several in a row are the steps of a flow.
  const renamed = placed.filter(
    ({ mention }, i) => arrows[i] && !arrows[i - 1] && !arrows[i + 1] && mention.kind === placed[i + 1]?.mention.kind,
  );
  const told = listsOf(text, placed).filter(({ start, end }) => {
    TOLD_BEFORE.lastIndex = start;
    TOLD_AFTER.lastIndex = end;
    return TOLD_BEFORE.test(text) || TOLD_AFTER.test(text);
  });
  return [...renamed.map(({ mention }) => mention), ...told.flatMap(({ mentions }) => mentions)];
}

/** Joins the names of an enumeration, since a word before or after it is about them all. */
function listsOf(text: string, placed: Placed[]): (Span & { mentions: Mention[] })[] {
  const lists: (Span & { mentions: Mention[] })[] = [];
  for (const { mention, whole } of placed) {
    const last = lists.at(-1);
    if (last && (whole.start < last.end || isGap(LIST_GAP, text, last, whole))) {
      last.end = Math.max(last.end, whole.end);
      last.mentions.push(mention);
    } else lists.push({ start: whole.start, end: whole.end, mentions: [mention] });
  }
  return lists;
}

function isGap(pattern: RegExp, text: string, left: Span, right: Span | undefined): boolean {
  if (!right || right.start < left.end || right.start - left.end > LONGEST_GAP) return false;
  const gap = text.slice(left.end, right.start);
  return pattern.test(gap) && !/\n\s*[\n*+]/.test(gap);
}
