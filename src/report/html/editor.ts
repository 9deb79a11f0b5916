import type { Draft } from '../../actions/edit.ts';
import type { Waiting } from '../../actions/waiting.ts';
import { type Content, type Html, html, verbatim } from './markup.ts';
import { heading, linkButton, section, withCommands } from './parts.ts';
import type { Routes } from './routes.ts';
import { waitingView } from './waiting.ts';

export interface Editing {
  /** What the fields hold. */
  draft: Draft;
  /** The held change or the doubt that saving decides. */
  item: Waiting | undefined;
  /** Why what was typed has not been saved. */
  refusal?: string;
  /** The text that saving would replace, if it has changed since the person began. */
  present?: Draft | undefined;
}

const ROWS = { least: 8, most: 28 };

export function editorView({ draft, item, refusal, present }: Editing, routes: Routes, back: string): Html {
  const { id, note, version, text, indexLines } = draft;
  const isChange = item?.kind === 'change';
  const rows = Math.min(ROWS.most, Math.max(ROWS.least, text.split('\n', ROWS.most).length + 2));
  const hasSecrets = [text, ...indexLines].some((each) => each.includes('‹redacted '));
  return html`${heading(
    html`Edit <bdi>${note}</bdi>`,
    `${isChange ? 'The held change is already made in this text. ' : ''}What you save is recorded as your words, and can be undone.`,
  )}
${refusal && html`<p class="notice failed" role="alert"><b>Not saved.</b> ${withCommands(refusal)} What you typed is below.</p>`}
<form class="card editor" method="post" action="${routes.action('edit', id)}">
${fieldView('Note', 'Its description, if it has one, is in the frontmatter.', 'text', text, rows)}
${indexLines.map((line) => fieldView('Index line', 'The agent reads this in every session.', 'indexLine', line, 3))}
${hasSecrets && html`<p class="detail">Each ‹redacted› mark stands for a secret. Leave it as it is, and the secret stays in the file.</p>`}
<div class="buttons"><button class="primary">${isChange ? 'Save and accept' : 'Save'}</button>${linkButton(back, 'Cancel')}</div>
<input type="hidden" name="version" value="${version}"><input type="hidden" name="note" value="${verbatim(note)}"></form>
${present && section('The present text', html`<p class="muted">Saving again replaces this.</p>`, presentView(present))}
${item && section(isChange ? 'The held change' : 'The doubt', waitingView(item))}`;
}

/** A browser drops the first line end in a text area, so one is added. */
function fieldView(label: string, hint: string, name: string, text: string, rows: number): Html {
  return html`<label><b>${label}</b> <span class="detail">${hint}</span><textarea name="${name}" rows="${rows}" dir="auto" spellcheck="false">
${verbatim(text)}</textarea></label>`;
}

function presentView({ text, indexLines }: Draft): Content {
  return [text.trimEnd(), ...indexLines].map((each) => html`<div class="card text" dir="auto">${each}</div>`);
}
