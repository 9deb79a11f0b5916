import { type Context, Hono } from 'hono';
import { type Draft, draftOf } from '../actions/edit.ts';
import { review } from '../actions/review.ts';
import { type Waiting, waitingIn } from '../actions/waiting.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { documentOf } from '../report/html/document.ts';
import { type Editing, editorView } from '../report/html/editor.ts';
import { Routes } from '../report/html/routes.ts';
import { failureOf, outcomeOf } from './outcomes.ts';
import type { Scope } from './scope.ts';
import { trailTo } from './trail.ts';
import { fieldsOf, type Visits } from './visits.ts';

const PATH = '/namespaces/:name/edit/:id';

/** The page on which a person edits a held change, a doubt's note, or any note. */
export function editing(scope: Scope, visits: Visits): Hono {
  const originOf = (c: Context, { namespace }: OpenNamespace): ReturnType<Visits['originOf']> =>
    visits.originOf(c, new Routes(namespace.name).namespace);
  const itemOf = async (opened: OpenNamespace, id: string): Promise<Waiting | undefined> =>
    waitingIn(await scope.report(opened)).find((item) => item.id === id);
  const page = (c: Context, opened: OpenNamespace, editing: Editing): string => {
    const origin = originOf(c, opened);
    const routes = new Routes(opened.namespace.name, origin);
    return documentOf(
      `Edit ${editing.draft.note}`,
      editorView(editing, routes, origin.back),
      trailTo(scope, routes, 'Edit'),
    );
  };

  return new Hono()
    .get(PATH, async (c) => {
      const opened = scope.open(c.req.param('name'));
      try {
        const draft = await draftOf(opened, c.req.param('id'));
        return c.html(page(c, opened, { draft, item: await itemOf(opened, draft.id) }));
      } catch (error) {
        return visits.goBack(c, originOf(c, opened), [failureOf(opened, error)]);
      }
    })
    .post(PATH, async (c) => {
      const opened = scope.open(c.req.param('name'));
      const typed = typedIn(c.req.param('id'), await fieldsOf(c));
      const outcome = await visits.once(c, () => outcomeOf(opened, review(opened, { edit: [typed] })));
      if (outcome.result !== 'failed') return visits.goBack(c, originOf(c, opened), [outcome]);

      // Whatever else fails now, what was typed must be shown again. If its change no longer waits, it can go to the note.
      const tryDraft = (id: string): Promise<Draft | undefined> => draftOf(opened, id).catch(() => undefined);
      const now = (await tryDraft(typed.id)) ?? (await tryDraft(typed.note));
      const draft = now ? onto(now, typed) : typed;
      const item = await itemOf(opened, draft.id).catch(() => undefined);
      const present = now?.version === typed.version ? undefined : now;
      return c.html(page(c, opened, { draft, item, refusal: outcome.message, present }), 409);
    });
}

function typedIn(id: string, fields: URLSearchParams): Draft {
  const lines = (text: string): string => text.replaceAll('\r\n', '\n');
  return {
    id,
    note: fields.get('note') ?? id,
    version: fields.get('version') ?? '',
    text: lines(fields.get('text') ?? ''),
    indexLines: fields.getAll('indexLine').map(lines),
  };
}

/** What was typed, on the present version. An index line that has been added since gets a field too. */
function onto(now: Draft, { text, indexLines }: Draft): Draft {
  return { ...now, text, indexLines: [...indexLines, ...now.indexLines.slice(indexLines.length)] };
}
