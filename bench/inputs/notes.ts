import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { madeUpWord, type Prose } from './prose.ts';

/** A planted link: the note that holds it, and a unique word that identifies it in any tool's output. */
export interface Planted {
  note: string;
  word: string;
}

const nameOf = (n: number): string => `${madeUpWord(n * 7 + 300)}-${madeUpWord(n * 31 + 9000)}`;
export const notePath = (n: number): string => `${nameOf(n)}.md`;

const DEAD = [
  (word: string) => `See [[${word}]].`,
  (word: string) => `See [[${word}|the plan]].`,
  (word: string) => `See [the plan](${word}.md).`,
  (word: string, other: string) => `See [the steps](${other}.md#${word}).`,
];
const DECOYS = [
  (word: string) => `Write \`[[${word}]]\` for a link.`,
  (word: string) => `\`\`\`md\n[the plan](${word}.md)\n\`\`\``,
  (word: string) => `<!-- [[${word}]] -->`,
  (word: string) => `\`\`\`sh\nif [[ -f ${word} ]]; then exit; fi\n\`\`\``,
];

/**
 * Writes indexed notes of about 1 KB, each with three valid links. `faults` is the number of dead links to plant, and
 * also the number of decoys, which a checker should not report.
 */
export function writeNotes(dir: string, prose: Prose, notes: number, faults = 0): Record<'dead' | 'decoys', Planted[]> {
  const planted = { dead: [] as Planted[], decoys: [] as Planted[] };
  const other = (): string => nameOf(prose.random.below(notes));
  const plant = (kind: keyof typeof planted, forms: typeof DEAD, n: number): string => {
    const form = forms[planted[kind].length % forms.length] as (typeof DEAD)[number];
    const word = `${kind}-${madeUpWord(n * 13 + 500)}-x`;
    planted[kind].push({ note: notePath(n), word });
    return form(word, other());
  };
  const every = Math.floor(notes / faults);
  const entries: string[] = [];
  mkdirSync(dir, { recursive: true });
  for (let n = 0; n < notes; n++) {
    const blocks = [
      `---\nname: ${nameOf(n)}\ndescription: ${prose.text(70)}\ntype: project\n---`,
      `${prose.text(300)} [[${other()}]] and \`${prose.text(10)}\`.`,
      '## Steps',
      `- ${prose.text(150)} [more](${other()}.md)\n- ${prose.text(150)} [[${other()}|why]]`,
      prose.text(200),
      ...(n % every === 0 && planted.dead.length < faults ? [plant('dead', DEAD, n)] : []),
      ...(n % every === 1 && planted.decoys.length < faults ? [plant('decoys', DECOYS, n)] : []),
    ];
    writeFileSync(join(dir, notePath(n)), `${blocks.join('\n\n')}\n`);
    entries.push(`- [${nameOf(n)}](${notePath(n)}) — ${prose.text(40)}\n`);
  }
  writeFileSync(join(dir, 'MEMORY.md'), `# Memory\n\n${entries.join('')}`);
  return planted;
}
