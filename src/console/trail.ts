import type { Content } from '../report/html/markup.ts';
import { link } from '../report/html/parts.ts';
import type { Routes } from '../report/html/routes.ts';
import type { Scope } from './scope.ts';

/** The links that lead to a page, for its header. */
export function trailTo(scope: Scope, routes: Routes | undefined, page?: string): Content[] {
  return ['summaries' in scope && link('/', 'Fleet'), routes && link(routes.namespace, routes.name), page].filter(
    Boolean,
  );
}
