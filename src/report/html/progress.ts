import type { DreamProgress } from '../../queue/dream-progress.ts';
import { minute } from '../terminal.ts';
import { type Content, type Html, html } from './markup.ts';
import { empty, heading, link, linkButton, withCommands } from './parts.ts';
import type { Routes } from './routes.ts';

/** Whether a namespace can be dreamed from the console, and how the last request went. */
export interface Redream {
  progress: DreamProgress | undefined;
  /** Why no dream can be requested. */
  obstacle: string | undefined;
}

export function isOpen(progress: DreamProgress | undefined): boolean {
  return progress !== undefined && progress.state !== 'finished';
}

export function redreamForm({ progress, obstacle }: Redream, routes: Routes): Content {
  if (obstacle) return html`<p class="detail">${withCommands(obstacle)}</p>`;
  return (
    !isOpen(progress) &&
    html`<form method="post" action="${routes.action('dream')}"><label class="muted"><input type="checkbox" name="full"> Reread every transcript</label><button>Re-dream</button></form>`
  );
}

/** `next` is a link to show after the message. */
export function progressView(progress: DreamProgress, routes: Routes, next?: Content): Html {
  const { state, ok, message, time, run } = progress;
  const tone = !ok ? (isOpen(progress) ? 'doubtful' : 'failed') : isOpen(progress) ? '' : 'fresh';
  const facts = [
    `${isOpen(progress) ? 'Requested' : 'Ended'} ${minute(time)}`,
    run !== undefined && link(routes.run(run), `See run ${run}`),
    next,
  ].filter(Boolean);
  return html`<div class="notice ${tone}" role="status"><b>Re-dream: ${state}</b><p>${withCommands(message)}</p>
<p class="detail">${facts.map((fact, i) => [i > 0 && ' · ', fact])}</p></div>`;
}

/** The page that follows a request. It is a page of its own, because reloading another would lose a person's place. */
export function followView(progress: DreamProgress | undefined, routes: Routes): Html {
  return html`${heading('Re-dream', isOpen(progress) && 'This page reloads itself until the dream ends.', linkButton(routes.namespace, 'Back to the namespace'))}
${progress ? progressView(progress, routes) : empty('No dream was requested in the last day.')}`;
}
