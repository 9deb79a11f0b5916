import { hash } from 'node:crypto';

const SHORT_DIGEST_LENGTH = 10;

export function digest(content: string | Buffer): string {
  return hash('sha256', content);
}

/** A 60-bit digest, for ids that are stored by the hundred thousand. */
export function shortDigest(content: string | Buffer): string {
  return hash('sha256', content, 'base64url').slice(0, SHORT_DIGEST_LENGTH);
}

export function unpackDigests(packed: string): string[] {
  return Array.from({ length: packed.length / SHORT_DIGEST_LENGTH }, (_, i) =>
    packed.slice(i * SHORT_DIGEST_LENGTH, (i + 1) * SHORT_DIGEST_LENGTH),
  );
}
