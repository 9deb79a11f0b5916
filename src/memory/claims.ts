import { shortDigest } from '../text/digest.ts';

const LINK_ADDRESS = /\[\[[^\]|]*|\]\([^)]*\)/g;

/** What a line is known by, wherever it moves. Its bullet, its spacing and the addresses of its links do not count. */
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
