const WILDCARDS: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };
const compiled = new Map<string, RegExp>();

/**
 * Knows `*`, `**` and `?`, and ignores letter case. As in a .gitignore, a glob with no slash but at its end matches at
 * any depth, and one that matches a directory matches all inside it.
 */
export function matchesGlob(path: string, glob: string): boolean {
  const pattern = compiled.get(glob) ?? compile(glob);
  compiled.set(glob, pattern);
  return pattern.test(path.normalize('NFC'));
}

function compile(glob: string): RegExp {
  const bare = glob.normalize('NFC').replace(/\/+$/, '');
  const rooted = bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`;
  const source = rooted.replace(/\*\*\/|\*\*|[*?.+^$|\\()[\]{}]/g, (sign) => WILDCARDS[sign] ?? `\\${sign}`);
  return new RegExp(`^${source}(?:/|$)`, 'isu');
}
