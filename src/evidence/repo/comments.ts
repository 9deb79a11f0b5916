import { posix } from 'node:path';
import { isCode } from './file-kinds.ts';

/** Names in these files count as the project's, but the files are mostly writing. */
const MOSTLY_PROSE = /\.(?:ipynb|rdoc|pod|\w*rules)$/i;

const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`\n]*`/;
const SLASHES = /(?<![:\\])\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const HASH = /(?<![$\w{])#.*|<#[\s\S]*?(?:#>|$)|(?<=^|\n)=begin[\s\S]*?(?:\n=end|$)/;
const DOCSTRING = /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)/;
const DASHES = /--\[\[[\s\S]*?(?:\]\]|$)|--.*|\{-[\s\S]*?(?:-\}|$)/;
const MARKUP = /<!--[\s\S]*?(?:-->|$)|<%#[\s\S]*?(?:%>|$)|\{#[\s\S]*?(?:#\}|$)/;
const OTHER = /(?<=(?:^|\n)[ \t]{0,80})(?:[%!']|REM ).*|(?<!\S)[;%].*|\(\*[\s\S]*?(?:\*\)|$)/;

const SYNTAXES: [extensions: RegExp, comments: RegExp[]][] = [
  [/^(?:[cm]?[jt]sx?|json[c5]?|java|kts?|scala|groovy|gradle|cs|go|rs|swift|dart|zig|proto|prisma)$/, [SLASHES]],
  [/^(?:[ch](?:pp|xx)?|cc|s?css|less)$/, [SLASHES]],
  [/^(?:py[ix]?|exs?|jl|graphql)$/, [DOCSTRING, HASH]],
  [/^(?:rb|rake|sh|bash|zsh|ps1|r|pl|ya?ml|toml|mk|makefile|dockerfile|gemfile)$/, [HASH]],
  [/^(?:php|phtml|tf)$/, [MARKUP, SLASHES, HASH]],
  [/^(?:sql|lua|hs|elm)$/, [DASHES, SLASHES]],
  [/^(?:html?|xml|svg|vue|svelte|astro|erb|csproj|props)$/, [MARKUP, SLASHES]],
];
/** In a language that is not listed, whatever may be a comment counts as one. */
const ANY = [DOCSTRING, MARKUP, SLASHES, HASH, DASHES, OTHER];

/** A file's code, with every comment replaced by spaces so that lines keep their numbers. A document has no code. */
export function withoutComments(path: string, text: string): string {
  const blanked = (words: string): string => words.replace(/[^\n]/g, ' ');
  if (isProse(path)) return blanked(text);
  const comments = SYNTAXES.find(([extensions]) => extensions.test(typeOf(path)))?.[1] ?? ANY;
  const pattern = new RegExp(`(${comments.map(({ source }) => source).join('|')})|${STRING.source}`, 'g');
  return text.replace(pattern, (match, comment) => (comment ? blanked(match) : match));
}

export function isProse(path: string): boolean {
  return !isCode(path) || MOSTLY_PROSE.test(path);
}

/** The extension, or the whole name of a file that has none. */
function typeOf(path: string): string {
  return (posix.extname(path).slice(1) || posix.basename(path)).toLowerCase();
}
