import { readFileSync } from 'node:fs';
import { shippedFile } from '../package.ts';
import type { Diagnoses } from './diagnoses.ts';

export function checkNode(found: Diagnoses, version: string): void {
  const oldest: string = JSON.parse(readFileSync(shippedFile('package.json'), 'utf8')).engines.node.replace('>=', '');
  if (version.localeCompare(oldest, 'en', { numeric: true }) >= 0) found.add('node', 'ok', `Node ${version}.`);
  else found.add('node', 'wrong', `Node ${version} is too old. Install ${oldest} or later.`);
}
