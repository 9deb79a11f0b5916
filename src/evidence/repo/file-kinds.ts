const extensions = (list: string): RegExp => new RegExp(`\\.(?:${list.replaceAll(' ', '|')})$`, 'i');

const PROSE = extensions('md mdx mdc markdown rst adoc asciidoc org txt text tex rtf po patch diff');
const RECORDS = extensions('jsonl ndjson csv tsv log lock sum map snap cache bak orig rej min\\.js min\\.css');
const MEDIA = extensions(
  'svg png jpe?g gif webp avif ico pdf mp[34] mov wav woff2? [ot]tf eot zip gz tgz jar docx? xlsx? pptx? db sqlite3? parquet pyc dll exe so wasm',
);
const PROSE_NAME =
  /(?:^|\/)(?:change(?:log|s)|history|news|readme|releases?(?:.?notes)?|licen[cs]e|notice|authors|todo)(?:\.html?)?$/i;
const LOCK_FILE = /(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|packages\.lock\.json)$/;
const CODE_AS_TEXT = /(?:^|\/)(?:CMakeLists|requirements[^/]*|constraints)\.txt$/;
const TEST = /(?:^|[/._-])(?:tests?|specs?|__tests__|fixtures?|e2e)[/._-]|Tests?\.\w+$/;

/** This file lists names because they are gone. */
export const ACCEPTED_FILE = '.memdream-accepted.json';

/** Whether a name in this file shows that the project has it. Prose, logs and generated files outlive what they name. */
export function isCode(path: string): boolean {
  if (path.endsWith(ACCEPTED_FILE)) return false;
  return CODE_AS_TEXT.test(path) || ![PROSE, RECORDS, MEDIA, PROSE_NAME, LOCK_FILE].some((kind) => kind.test(path));
}

export function isMarkdown(path: string): boolean {
  return /\.md$/i.test(path);
}

export function isTest(path: string): boolean {
  return TEST.test(path);
}
