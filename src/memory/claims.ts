import { shortDigest } from '../text/digest.ts';

const LINK_ADDRESS = /\[\[[^\]|]*|\]\([^)]*\)/g;

/** Identifies a line wherever it moves. The key ignores its bullet, its spacing and its link addresses. */
export function claimKey(line: string): string | undefined {
  const words = line
    .replace(LINK_ADDRESS, '')
    .replace(/^\s*[-*+]\s/, '')
    .replace(/\s+/g, ' ')
    .trim();
  return /[\p{L}\p{N}]/u.test(words) ? shortDigest(words) : undefined;
}

export function claimKeys(text: string): string[] {
  return [...new Set(text.split('\n').flatMap((line) => claimKey(line) ?? []))];
}
