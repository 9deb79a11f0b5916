import type { Span } from '../../text/spans.ts';
import { type Secrecy, STEMS, secrecyOf } from './names.ts';
import { isSecret, matchAt, type Position, secretAt } from './values.ts';

const STEM = new RegExp(STEMS, 'gi');
const NAME_END = /[A-Za-z\d_]{0,40}(?:[.-][A-Za-z\d_]{1,30}){0,4}/y;
/** Looks backwards for the name's start. In unparsed JSON, the letter of an escape such as `\n` is not part of it. */
const NAME_START =
  /(?<=((?:\b(?:api|access|secret|private|encryption|signing|master|licen[cs]e|account|seed|recovery) )?(?:(?<!\\)[\w.-]){0,60}))/iy;

const GAP = String.raw`[ \t\u00a0]{0,40}`;
const QUOTE = String.raw`(?:\\{0,7}["'\x60]|&quot;)`;
const OPENS = `(?=[bru@N]?${QUOTE}|[“„«‘「])`;
/** What may close a name: its quote, a bracket, or Markdown's emphasis. */
const CLOSE = String.raw`${QUOTE}?\]?\*{0,2}${GAP}`;
/** A line break, also as JSON escapes it, with the line number that a tool may print after it. */
const NEWLINE = String.raw`(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n)(?: {0,8}\d{1,6}[→\t])?${GAP}`;
const TYPE = String.raw`(?::${GAP}[&\w[\]<>.?|' ]{1,30}?|string|String)${GAP}`;
const IS = `(?:is|was|c['’]est|est|sera|ist|lautet|es|é|è|är|er|to jest|je|adalah|là|это|[—–→-]|->)(?: (?:now|still|just|(?:set|changed|reset) to|maintenant|jetzt|ahora))?`;
/** Says which secret is meant: "for the staging database". */
const OF = String.raw`(?: (?:for|of|on|to|de|du|pour|für|zum|del|para|do|da|di|per|voor|от|для|к)(?: [\p{L}\d@.'’\x60_-]{1,30}){1,4}?| \([^()\n\0]{1,30}\))`;

/** The ways in which a value is attached to a name. Each matches from the end of the name to the start of the value. */
const ATTACHMENTS = (
  [
    // Two fields of one record: `name: X` with `value:`, in YAML, JSON, HCL or XML.
    [
      `${CLOSE}[,{]?(?:${NEWLINE}|${GAP})${QUOTE}?(?:[vV]alue|ParameterValue|default|content)${QUOTE}?${GAP}[:=]${GAP}`,
      'literal',
    ],
    [String.raw`<\/(?:key|name)>(?:${NEWLINE})?<(?:string|value)>`, 'literal'],
    [
      String.raw`${QUOTE}?(?: [\w:]{1,30}=${QUOTE}[^"\n\0]{0,60}"){0,3}>(?:${NEWLINE})?(?:<!\[CDATA\[)?(?=[^<\n\0]{1,200}(?:${NEWLINE})?<\/)`,
      'literal',
    ],
    // The value is on the next line, as in a YAML block.
    [`:${GAP}[|>][-+]?${NEWLINE}`, 'literal'],
    [`${CLOSE}[:=](?:\\*\\*)?${GAP}${NEWLINE}(?![\\w-]{1,40}[:=])`, 'neighbour'],
    // An assignment, perhaps with a type; a shell default.
    [`${GAP}${TYPE}=${GAP}${OPENS}`, 'literal'],
    [String.raw`(?<=[A-Z\d])(?:=(?!=)|:-)`, 'literal'],
    [
      String.raw`${CLOSE}(?:=>|(?:[:?]|\|\|)=|%3D|<-|=(?!=)|[:：](?!:))(?:\*\*|__)?${GAP}(?:\*\*|\[\]byte\(|new String\()?`,
      'expression',
    ],
    // A setter, a pair of arguments, a comparison, or a default after a variable.
    [String.raw`(?<!\.pass)\(${OPENS}`, 'literal'],
    [String.raw`(?<=[(,]${GAP}${QUOTE}[\w.#-]{1,60})${QUOTE},${GAP}${OPENS}`, 'sentence'],
    [String.raw`${CLOSE}\)?${GAP}(?:\|\||\?\?|(?<=[)\]] )or|[=!]==?)${GAP}${OPENS}`, 'literal'],
    // A flag, or a directive. A flag that follows another flag is in a command, not in a sentence about one.
    [String.raw`(?<= --?[a-z][\w-]{0,30}[ =]\S{1,60} --[\w-]{1,60}) (?![A-Z]+\b)`, 'literal'],
    [String.raw`(?<=(?:^|[\s"'\x60])--?[\w-]{1,60})[ \t]{1,8}`, 'sentence'],
    [String.raw`(?<=(?:ENV|setx?|setenv|set -g?x|requirepass|masterauth)(?: [\w.:/-]{1,60})?) {1,8}`, 'sentence'],
    // A table's row, unless it is the header.
    [String.raw`${CLOSE}\| ${GAP}(?=[^\n\0|]{1,200}\|(?![^\n\0]{0,200}\n[| :]{1,4}--))`, 'sentence'],
    [
      String.raw`${CLOSE.replace(GAP, '')}(?:${OF} ?: |['’]s |${OF}?(?: ${IS} ?:? |\s?(?:是|为|為|は|는|은)[:：]?\s?))(?:\*\*)?`,
      'sentence',
    ],
    [String.raw`(?<=\b(?:[sS]et|[cC]hanged?) [\w' ]{1,40})${OF}? to `, 'sentence'],
    [`${OF}? to `, 'neighbour'],
    // SQL.
    [String.raw`(?<=PASSWORD)(?: FOR \S{1,80} =)? ${OPENS}|(?<= password) (?=')`, 'literal'],
    [String.raw`(?:\*\*)?[ \t]{1,40}`, 'neighbour'],
  ] satisfies [string, Position][]
).map(([source, position]) => ({ pattern: new RegExp(source, 'uy'), position }));

const WORD = /[^\n\0\w+/]{1,8}([\w+/=.!@#%-]{1,200})/dy;
const WORDS_NEARBY = 7;
const VALUE_FIRST = /(?<=- value: (\S{4,100})\s{1,40}name: )/dy;
const USED_AS = /(?<=(?:^|\s)(\S{6,100}) (?:as|is|comme|als|como) (?:the |my |our |your )?(?:new )?)/dy;

const TABLE_RULE = /[^\n\0]{0,300}\n[| :]{1,4}--[-| :]*\r?\n/y;
const TABLE_ROW = /(?![| :]{1,4}--)[ \t]*\|[^\n\0]*\n?/y;

function attachedSecret(text: string, nameEnd: number, secrecy: Secrecy): Span | undefined {
  for (const { pattern, position } of ATTACHMENTS) {
    const link = matchAt(pattern, text, nameEnd);
    const secret = link && secretAt(text, nameEnd + link[0].length, secrecy, position);
    if (secret) return secret;
  }
  return undefined;
}

/** In a syntax that no rule knows, a value that looks random is still a secret if it closely follows the name. */
function nearbySecret(text: string, nameEnd: number): Span | undefined {
  for (let i = 0, at = nameEnd; i < WORDS_NEARBY; i++) {
    const word = matchAt(WORD, text, at);
    if (!word?.[1]) break;
    at += word[0].length;
    const isPlain = /^[^./]*\.?$/.test(word[1]) && !/^[a-z]+_|=./.test(word[1]);
    const secret = isPlain && word[1].length >= 16 && secretAt(text, at - word[1].length, 'hint', 'neighbour');
    if (secret) return secret;
  }
  return undefined;
}

/** The value comes first: "use X as the password", or a YAML record in that order. */
function precedingSecret(text: string, nameStart: number, secrecy: Secrecy): Span | undefined {
  const field = matchAt(VALUE_FIRST, text, nameStart)?.indices?.[1]?.[0];
  if (field !== undefined) return secretAt(text, field, secrecy, 'literal');
  const start = matchAt(USED_AS, text, nameStart)?.indices?.[1]?.[0];
  return start === undefined ? undefined : secretAt(text, start, secrecy, 'neighbour');
}

/** The secrets in the column of a Markdown table whose heading ends at `nameEnd`. */
function* columnSecrets(text: string, nameEnd: number, secrecy: Secrecy): Generator<Span> {
  const rule = /^[*`]* *\|/.test(text.slice(nameEnd, nameEnd + 40)) && matchAt(TABLE_RULE, text, nameEnd);
  if (!rule) return;
  const column = text.slice(text.lastIndexOf('\n', nameEnd) + 1, nameEnd).split('|').length - 1;
  let row = matchAt(TABLE_ROW, text, nameEnd + rule[0].length);
  for (; row; row = matchAt(TABLE_ROW, text, row.index + row[0].length)) {
    const cells = row[0].split('|');
    const value = /^`?([^\s`]{1,200})`?$/.exec(cells[column]?.trim() ?? '')?.[1];
    if (!value || !isSecret(value, secrecy, 'sentence')) continue;
    const start = row.index + row[0].indexOf(value, cells.slice(0, column).join('|').length);
    yield { start, end: start + value.length };
  }
}

/** Finds each name of a secret, then the value that is attached to it. */
export function* namedSecrets(text: string): Generator<Span> {
  const judged = new Map<string, Secrecy | undefined>();
  let end = 0;
  for (let stem = matchAt(STEM, text, 0); stem; stem = matchAt(STEM, text, end)) {
    end = stem.index + stem[0].length;
    const tail = matchAt(NAME_END, text, end)?.[0] ?? '';
    const name = `${matchAt(NAME_START, text, stem.index)?.[1] ?? ''}${stem[0]}${tail}`;
    end += tail.length;
    if (!judged.has(name)) judged.set(name, secrecyOf(name));
    const secrecy = judged.get(name);
    if (!secrecy) continue;
    yield* columnSecrets(text, end, secrecy);
    const preceding = precedingSecret(text, end - name.length, secrecy);
    if (preceding) yield preceding;
    const secret = attachedSecret(text, end, secrecy) ?? (secrecy === 'hint' ? undefined : nearbySecret(text, end));
    if (!secret) continue;
    yield secret;
    end = secret.end;
  }
}
