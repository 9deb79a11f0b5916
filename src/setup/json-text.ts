import { asObject } from '../evidence/transcripts/formats/format.ts';

export type JsonPath = (string | number)[];

interface Member {
  key: string | number;
  start: number;
  valueStart: number;
  end: number;
}

const TOKEN = /"[^"]*"|[{}[\],:]|[^\s{}[\],:"]+/g;

/** JSON that is edited in place, so that every byte outside an edit stays as its owner saved it. */
export class JsonText {
  text: string;
  #data: unknown;

  /** Throws a SyntaxError if `text` is not JSON. */
  constructor(text: string) {
    this.text = text;
    this.#data = JSON.parse(text.trim());
  }

  get(path: JsonPath): unknown {
    return path.reduce(
      (value: unknown, key) => (Array.isArray(value) ? value[Number(key)] : asObject(value)?.[key]),
      this.#data,
    );
  }

  /** Adds a member at the end of its object or array, and any object or array above it that is missing. */
  add(path: JsonPath, value: unknown): void {
    const [parent, key = ''] = [path.slice(0, -1), path.at(-1)];
    if (this.get(parent) === undefined) {
      this.add(parent, typeof key === 'number' ? [value] : { [key]: value });
      return;
    }
    const { open, members, close } = this.#container(parent);
    const unit = /^[ \t]+(?=\S)/m.exec(this.text)?.[0] ?? '  ';
    const newline = this.text.includes('\r\n') ? '\r\n' : '\n';
    const label = typeof key === 'number' ? '' : `${JSON.stringify(key)}: `;
    const onLines = (gap: string): string =>
      `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll('\n', () => gap);
    const last = members.at(-1);
    if (last) {
      const gap = this.text.slice(this.text.slice(0, last.start).trimEnd().length, last.start);
      const lineStart = /\r?\n[ \t]*$/.exec(gap)?.[0];
      this.#splice(last.end, last.end, `,${lineStart ? onLines(lineStart) : gap + label + JSON.stringify(value)}`);
    } else {
      const indent = /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', open) + 1))?.[0];
      this.#splice(open + 1, close, `${onLines(newline + indent + unit)}${newline}${indent}`);
    }
  }

  remove(path: JsonPath): void {
    const { open, members, close } = this.#container(path.slice(0, -1));
    const at = members.findLastIndex(({ key }) => key === path.at(-1));
    const [before, member, after] = [members[at - 1], members[at], members[at + 1]];
    if (!member) return;
    if (before) this.#splice(before.end, member.end, '');
    else if (after) this.#splice(member.start, after.start, '');
    else this.#splice(open + 1, close, '');
  }

  #splice(start: number, end: number, text: string): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
    this.#data = JSON.parse(this.text.trim());
  }

  #container(path: JsonPath): { open: number; members: Member[]; close: number } {
    let open = this.text.search(/\S/);
    // Of two equal keys, JSON.parse keeps the last.
    for (const step of path)
      open = membersAt(this.text, open).members.findLast(({ key }) => key === step)?.valueStart ?? open;
    return { open, ...membersAt(this.text, open) };
  }
}

/** The members of the object or array that starts at `open`, in valid JSON. */
function membersAt(text: string, open: number): { members: Member[]; close: number } {
  const members: Member[] = [];
  // A pattern that steps over each escape overflows the stack on a long string.
  const plain = text.replace(/\\./g, '__');
  const tokens = new RegExp(TOKEN);
  tokens.lastIndex = open + 1;
  let [depth, previous] = [0, ','];
  for (let found = tokens.exec(plain); found; found = tokens.exec(plain)) {
    const { 0: token, index } = found;
    if (depth === 0 && (token === '}' || token === ']')) return { members, close: index };
    if (depth === 0 && previous === ',')
      members.push({
        key: text[open] === '[' ? members.length : JSON.parse(text.slice(index, tokens.lastIndex)),
        start: index,
        valueStart: index,
        end: index,
      });
    const member = members.at(-1);
    if (member && depth === 0 && previous === ':') member.valueStart = index;
    if (member && token !== ',') member.end = index + token.length;
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
    previous = token;
  }
  return { members, close: text.length };
}
