import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { raw } from 'hono/html';
import { shippedFile } from '../../package.ts';
import { type Content, html } from './markup.ts';

// A browser hashes the stylesheet after it has made the line ends LF.
const STYLE = ['style.css', 'fleet.css']
  .map((name) => readFileSync(shippedFile('assets', name), 'utf8'))
  .join('')
  .replaceAll('\r\n', '\n');

/** Nothing may load or run but the stylesheet in the page. */
export const POLICY = `default-src 'none'; style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'; base-uri 'none'; form-action 'self'`;

/** A whole page. `trail` holds the links that lead to it. */
export function documentOf(title: string, body: Content, trail: Content[] = []): string {
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · memdream</title><style>${raw(STYLE)}</style></head>
<body><header class="top"><nav aria-label="Breadcrumb"><b class="brand">memdream</b>${trail.map((step) => html`<span>${step}</span>`)}</nav></header>
<main>${body}</main></body></html>
`.toString();
}
