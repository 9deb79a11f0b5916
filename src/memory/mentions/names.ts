import { overlapsAny, type Span } from '../../text/spans.ts';
import type { Mention } from '../references.ts';
import type { Passage } from './passages.ts';

// Chinese, Japanese, Korean and Thai prose touches a name without a space, so there only alphabets can be part of one.
const ALPHABETS = String.raw`\w\u00c0-\u024f\u0300-\u052f`;
const ALL_SCRIPTS = String.raw`${ALPHABETS}\u0590-\u1fff\u3041-\u30fa\u30fc\u3400-\ud7ff`;
const ROUTE_SEGMENT = String.raw`(?<=/)(?:\[{1,2}[\w.]{1,40}\]{1,2}|\([\w-]{1,40}\)(?=/)|\$(?=[a-z]))`;
const URL = "[a-z]{2,10}://[!-'*-;=?-Z^-~]*";
const LOOKS_LIKE_CODE = String.raw`[/_]|\.\w|[a-z][A-Z]|\w\(\)`;

const PROSE_WORD = new RegExp(
  `(?<![${ALPHABETS}.@+/-])(?:${URL}|(?=[${ALPHABETS}.@+-]*?(?:${LOOKS_LIKE_CODE}))${wordOf(ALPHABETS)})`,
  'g',
);
const CODE_WORD = new RegExp(`${URL}|${wordOf(ALL_SCRIPTS)}`, 'g');
const PATH_WITH_SPACES = /^[\w.-]+\/(?=.* )(?:[\p{L}\p{N}_.-]| (?=[\p{L}\p{N}])|\/(?! )){1,200}\.[a-z]\w{0,7}$/u;

const ANCHOR = /^(?:(?:\.\.?\/)+|@\/|@(?=[\w.-]+\/.*\.\w+$))/;
const PLACEHOLDER = /\.\.\.(?!\w+\])|\/\/|\/\.\.?\/|YYYY|XXX|NNN|(?:^|\/)path\/to\//;
const EXTENSION = /[^/.]\.[a-z][a-z\d]{0,9}$/;
/** After a dot, one of these is a file's extension. Any other short word may also be a member's name. */
const COMMON_EXTENSION =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|c|h|cc|[ch]pp|php|exs?|dart|lua|vue|svelte|sh|ps1|sql|s?css|p?html|erb|mdx?|txt|jsonl?|ya?ml|toml|xml|ini|csv|png|svg|pdf)$/;
/** Alone in a code span, this is no symbol in most languages, but may be a script's file or a folder. */
const HYPHENATED = /^[a-z][a-z\d]*(?:-[a-z\d]+)+$/;
const BARE_FILE = /^(?:[A-Z][a-z]+file|\.[a-z][\w.-]+)$/;

/** Slashes also separate alternatives, as in `onOpen/onClose`. A folder's name rarely has a capital inside it. */
const ENUMERATION = /^(?=.*[a-z][A-Z].*\/.*[a-z][A-Z])\w+(?:\/\w+)+$/;
const IDENTIFIER = /(?<![\w-])[A-Za-z_]\w*(?![\w-])/g;
/** Two words in one, as no plain word is written. */
const COMPOUND = /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_+[A-Za-z\d]/;
const VARIABLE = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;
const COMPOUND_IN_PROSE = /^(?:[A-Za-z][a-z]+(?:[A-Z][a-z\d]+)+|[a-z][a-z\d]*(?:_[a-z\d]+)+)$/;
/** In prose this tells what happened, and is seldom the project's own name. */
const ERROR_TYPE = /(?:Error|Exception|Warning)$/;
const SHORTEST_SYMBOL = 3;

const RUNNER = /npm|yarn|bun|composer|deno|make|just/;
const SCRIPT = String.raw`(?: +-[\w-]+(?:=\S+)?)* +(\w(?:[\w:.-]*\w)?)(?![\w/*<{=]|[:.-][\w*<{])`;
const RUN_SCRIPT = new RegExp(
  String.raw`\b(?:npm|pnpm|yarn|bun|composer|deno) +(?:run|run-script|task)${SCRIPT}`,
  'dg',
);
/** These runners need no `run`, but their names are also words, so they count only at the start of a command. */
const COMMAND = new RegExp(
  String.raw`(?:^|&&|[;|$])[ \t]{0,40}(?:\w+=\S* ){0,5}(?:make|just|pnpm|yarn|bun|composer)(?! +(?:run|-C|--filter)\b)${SCRIPT}`,
  'dg',
);

/** The paths, symbols and scripts of a passage. To name too much is cheap: what the repository never had is no finding. */
export function namesIn(passage: Passage): Mention[] {
  const { form, text } = passage;
  const scripts = RUNNER.test(text) ? scriptsIn(passage) : [];
  const names = form === 'code' && PATH_WITH_SPACES.test(text) ? [mention('path', passage, 0, text)] : [];
  for (const match of matchesOf(form === 'prose' ? PROSE_WORD : CODE_WORD, text)) {
    const start = passage.start + match.index;
    if (!overlapsAny(scripts, { start, end: start + 1 })) names.push(...namesOfWord(passage, match.index, match[0]));
  }
  return scripts.length > 0 ? [...names, ...scripts].sort(byPlace) : names;
}

function scriptsIn(passage: Passage): Mention[] {
  return (passage.form === 'prose' ? [RUN_SCRIPT] : [RUN_SCRIPT, COMMAND])
    .flatMap((pattern) => matchesOf(pattern, passage.text))
    .map((match) => mention('script', passage, match.indices?.[1]?.[0] ?? 0, match[1] ?? ''))
    .sort(byPlace);
}

export function byPlace(a: Span, b: Span): number {
  return a.start - b.start;
}

function namesOfWord(passage: Passage, index: number, written: string): Mention[] {
  const { form, text } = passage;
  // In prose, a sentence's full stop and the underscores of emphasis are not part of the name.
  const emphasis = form === 'prose' ? (/^(_{1,2})[^_].*[^_]\1\.?$/.exec(written)?.[1]?.length ?? 0) : 0;
  const unstopped = written.replace(/(?<!\.)\.$/, '');
  const word = unstopped.slice(emphasis, unstopped.length - emphasis);
  const at = index + emphasis;
  const before = text.slice(Math.max(0, at - 2), at);
  const after = text.slice(at + word.length, at + word.length + 2);
  if (word.includes('://') || isPattern(form, before, word, after)) return [];

  const isCall = after.startsWith('(') && (form !== 'prose' || after === '()');
  const isFile =
    EXTENSION.test(word) || (form !== 'prose' && BARE_FILE.test(word)) || (form === 'code' && HYPHENATED.test(text));
  const isPath = word.includes('/') || (isFile && !isCall);
  const paths = isPath ? pathOf(passage, at, word, before, after) : [];
  if (word.includes('/') ? !ENUMERATION.test(word) : isPath && COMMON_EXTENSION.test(word)) return paths;

  const isQualified = word.includes('.') || before === '::' || after === '::';
  const isAssigned = before.endsWith('$') || before === '${' || /^=[^=]/.test(after);
  const symbols = matchesOf(IDENTIFIER, word).filter(({ 0: name, index: offset }) => {
    if (name.length < SHORTEST_SYMBOL || (name.endsWith('_') && !name.startsWith('_'))) return false;
    if (VARIABLE.test(name)) return true;
    // A fenced block may be an example in any language, so only its paths, scripts and variables are taken.
    if (form === 'fenced') return false;
    if (isCall && offset + name.length === word.length) return true;
    if (form === 'prose') return COMPOUND_IN_PROSE.test(name) && !ERROR_TYPE.test(name);
    return COMPOUND.test(name) || (isQualified && /^[A-Z][a-z]/.test(name)) || (isAssigned && !/[a-z]/.test(name));
  });
  return [...paths, ...symbols.map((match) => mention('symbol', passage, at + match.index, match[0]))];
}

/** A word next to a wildcard or a placeholder is only a piece of a name. In prose, stars may also be emphasis. */
function isPattern(form: Passage['form'], before: string, word: string, after: string): boolean {
  if (
    PLACEHOLDER.test(word.replace(ANCHOR, '')) ||
    before.endsWith('…') ||
    before.endsWith('\\') ||
    /^\\\w/.test(after)
  )
    return true;
  const isOpenAtStart = /^[./_-]/.test(word) && /[*>}\])]$/.test(before);
  const isOpenAtEnd = /[./_-]$/.test(word) && /^[*<{[$%…?]/.test(after);
  if (form !== 'prose') return isOpenAtStart || isOpenAtEnd || before.endsWith('*') || /^[*{]/.test(after);
  return (isOpenAtStart || isOpenAtEnd) && !(before.endsWith('*') && after.startsWith('*'));
}

function pathOf(passage: Passage, at: number, word: string, before: string, after: string): Mention[] {
  const anchor = ANCHOR.exec(word)?.[0].length ?? 0;
  const name = word.slice(anchor);
  // Such a path is outside the work tree: absolute, below a variable, on another host or in another commit.
  const isElsewhere =
    name.startsWith('/') || /[$~%]$/.test(before) || (passage.form !== 'prose' && /[\w^~]:$/.test(before));
  const isCutShort = name.endsWith('/') && /^\p{L}/u.test(after);
  if (isElsewhere || isCutShort || !/\p{L}/u.test(name) || /^[-+]/.test(name)) return [];
  return [mention('path', passage, at + anchor, name)];
}

function wordOf(letters: string): string {
  return `(?:[${letters}.@+/-]|${ROUTE_SEGMENT}){1,400}`;
}

/** `matchAll` copies its pattern, which takes longer than the search in a short passage. */
function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

function mention(kind: Mention['kind'], { start }: Passage, at: number, name: string): Mention {
  return { kind, name, start: start + at, end: start + at + name.length };
}
