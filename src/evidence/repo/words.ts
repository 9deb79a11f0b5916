/** The names that a file has, each with whether the file seems to define it. */
export type Finds = Map<string, boolean>;

const COMMENT_LINE = /^\s*(?:\/\/|\/\*(?!.*\*\/\s*\S)|\*\s|<!--|--\s|#+\s(?!\s*(?:define|if|include|el)))/;
const DEFINER =
  /\b(?:class|interface|struct|enum|trait|type|record|module|def|fn|func|fun|function|const|let|var|val|define)\s+(?:self\.)?$/;
/** Scripts without letter case are written without spaces, so their letters do not continue a word. */
const WORD_END = /\p{LC}$/u;
const WORD_START = /^\p{LC}/u;

const IS_WORD_BYTE = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));
const HASH_MASK = (1 << 20) - 1;
const NEWLINE = 10;
/** How much of a line is looked at, on each side of a word. */
const CONTEXT = 200;
const BINARY_PROBE = 8000;

/**
 * Finds whole ASCII words in code, outside lines that are only a comment. It reads every version of every file, so it
 * hashes the bytes as they are, and decodes only around a likely match.
 */
export function wordFinder(words: string[]): (content: Buffer) => Finds {
  const wanted = new Set(words);
  const likely = new Uint8Array(HASH_MASK + 1);
  for (const word of words) likely[Buffer.from(word).reduce(mix, 0) & HASH_MASK] = 1;

  return (content) => {
    const finds: Finds = new Map();
    if (content.subarray(0, BINARY_PROBE).includes(0)) return finds;
    scan(content, likely, (start, end) => {
      const word = content.toString('latin1', start, end);
      if (!wanted.has(word) || finds.get(word)) return;
      const before = content.toString('utf8', lineStart(content, start), start);
      const after = content.toString('utf8', end, end + 4);
      if (WORD_END.test(before.slice(-2)) || WORD_START.test(after) || COMMENT_LINE.test(before + word)) return;
      finds.set(word, DEFINER.test(before));
    });
    return finds;
  };
}

function scan(content: Buffer, likely: Uint8Array, onLikely: (start: number, end: number) => void): void {
  const { length } = content;
  for (let i = 0; i < length; i++) {
    if (IS_WORD_BYTE[content[i] as number] === 0) continue;
    const start = i;
    let hash = 0;
    for (; i < length && IS_WORD_BYTE[content[i] as number] === 1; i++) hash = mix(hash, content[i] as number);
    if (likely[hash & HASH_MASK] === 1) onLikely(start, i);
  }
}

function mix(hash: number, byte: number): number {
  return (Math.imul(hash, 31) + byte) | 0;
}

function lineStart(content: Buffer, at: number): number {
  let start = at;
  while (start > 0 && at - start < CONTEXT && content[start - 1] !== NEWLINE) start--;
  return start;
}
