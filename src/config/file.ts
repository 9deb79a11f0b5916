import { readFileSync, statSync } from 'node:fs';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import { errorCode, errorMessage, MemdreamError } from '../errors.ts';
import { nearest } from './nearest.ts';
import { type ConfigFile, configSchema } from './schema.ts';

/** An error at a key of the config. The message is printed after the key's name, and continues that sentence. */
export interface Fault {
  key: PropertyKey[];
  message: string;
}

const LARGEST_BYTES = 4_000_000;
const FAULTS_SHOWN = 10;
/** Text pasted from a web page can have no-break spaces, which YAML does not accept as indentation. */
const PASTED_SPACES = /(?<=^|:)[ \u00a0]+/gm;
const YAML_HINT = 'Indent with spaces, and put quotes around a cron line and around anything with {id}.';

/** Parses and validates the file. `refusal` builds an error, with line numbers, for faults that are found later. */
export function readConfigFile(
  path: string,
  written: string = textOf(path),
): { content: ConfigFile; refusal: (faults: Fault[]) => MemdreamError } {
  const text = written.replace(/\r\n?/g, '\n').replace(PASTED_SPACES, (spaces) => ' '.repeat(spaces.length));
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    schema: 'failsafe',
    merge: true,
    stringKeys: true,
    // The library's own check takes quadratic time, so `refuseAmbiguity` looks for duplicate keys instead.
    uniqueKeys: false,
    prettyErrors: false,
    lineCounter,
  });
  const place = (offset: number): string => `${path}:${lineCounter.linePos(offset).line}`;
  const refusal = (faults: Fault[]): MemdreamError => {
    const lines = faults
      .slice(0, FAULTS_SHOWN)
      .map(({ key, message }) => `${place(offsetOf(document, key))}: ${key.join('.') || 'The file'} ${message}`);
    if (faults.length > FAULTS_SHOWN) lines.push(`And ${faults.length - FAULTS_SHOWN} more.`);
    return new MemdreamError(lines.join('\n'));
  };

  const [error] = document.errors;
  if (error) throw new MemdreamError(`${place(error.pos[0])}: Not valid YAML (${error.message}). ${YAML_HINT}`);
  refuseAmbiguity(document, place);
  const namespaces = document.get('namespaces');
  visit(document, {
    // A key with no value counts as unset. An empty namespace is kept, so that it fails and is not ignored.
    Pair(_, { value }, parents) {
      const isEmpty = isScalar(value) && value.type === 'PLAIN' && /^(?:|null|~)$/.test(String(value.value));
      return isEmpty && parents.at(-1) !== namespaces ? visit.REMOVE : undefined;
    },
  });
  const parsed = configSchema.safeParse(dataOf(document, path) || {});
  if (!parsed.success) throw refusal(faultsOf(parsed.error.issues));
  return { content: parsed.data, refusal };
}

function refuseAmbiguity(document: Document, place: (offset: number) => string): void {
  const anchors = new Set<string | undefined>();
  visit(document, {
    Alias(_, { source, range }) {
      if (anchors.has(source)) return;
      throw new MemdreamError(`${place(range?.[0] ?? 0)}: YAML reads *${source} as an alias. ${YAML_HINT}`);
    },
    Node(_, node) {
      anchors.add(node.anchor);
      const keys = new Set<unknown>();
      for (const { key } of isMap(node) ? node.items : []) {
        if (!isScalar(key)) continue;
        if (keys.has(key.value))
          throw new MemdreamError(`${place(key.range?.[0] ?? 0)}: This key is given twice. Remove one.`);
        keys.add(key.value);
      }
    },
  });
}

function textOf(path: string): string {
  try {
    if (statSync(path).size <= LARGEST_BYTES) return readFileSync(path, 'utf8');
  } catch (error) {
    const code = errorCode(error);
    throw new MemdreamError(
      `Could not read the config ${path} (${code}). Give --config a YAML file that you can read.`,
    );
  }
  throw new MemdreamError(`${path} is over 4 MB. For many namespaces, use one "{id}" pattern.`);
}

function dataOf(document: Document, path: string): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw new MemdreamError(`${path}: Not valid YAML (${errorMessage(error)}). Write the values out, without aliases.`);
  }
}

function faultsOf(issues: z.core.$ZodIssue[]): Fault[] {
  const unknown = issues.flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys') return [];
    const known = issue.message.split(' ');
    return issue.keys.map((key) => {
      const [near] = nearest(key, known);
      const hint = near ? `Did you mean ${near}?` : `The keys here are ${known.join(', ')}.`;
      return { key: [...issue.path, key], message: `is not a known key. ${hint}` };
    });
  });
  const wrong = issues
    .filter(({ code }) => code !== 'unrecognized_keys')
    .map(({ path, message }) => ({ key: path, message: `${message}.` }));
  return [...unknown, ...new Map(wrong.map((fault) => [fault.key.join('.'), fault])).values()];
}

/** The offset of the key in the file or, if the key is missing, of its nearest ancestor. */
function offsetOf(document: Document, key: PropertyKey[]): number {
  if (key.length === 0) return 0;
  const parent = document.getIn(key.slice(0, -1));
  const node = isMap(parent)
    ? parent.items.find((pair) => String(pair.key) === key.at(-1))?.key
    : isSeq(parent) && parent.items[Number(key.at(-1))];
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, key.slice(0, -1));
}
