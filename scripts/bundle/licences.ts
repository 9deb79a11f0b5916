import { readdirSync, readFileSync } from 'node:fs';
import { shippedFile } from '../../src/package.ts';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(?:licen[cs]e|copying|notice)/i;

/** The name, version and licence text of each package that these files belong to. */
export function licencesOf(files: string[]): string {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []));
  return [...folders].sort().map(licenceOf).join('\n\n');
}

function licenceOf(folder: string): string {
  const read = (file: string): string => readFileSync(shippedFile(folder, file), 'utf8').trim();
  const { name, version } = JSON.parse(read('package.json'));
  const texts = readdirSync(shippedFile(folder))
    .filter((file) => LICENCE_FILE.test(file))
    .map(read);
  if (texts.length === 0) throw new Error(`${name} has no licence file. Add it to NOT_BUNDLED in command.ts.`);
  return `== ${name} ${version} ==\n\n${texts.join('\n\n')}\n`;
}
