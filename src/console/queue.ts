import type { Staleness } from '../actions/staleness.ts';
import { waitingIn } from '../actions/waiting.ts';
import { type FleetRow, uncountedIn } from '../fleet/summaries.ts';
import { redact } from '../model/redact.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { titleOf } from '../report/change-text.ts';
import { matches, pageOf, type Query } from '../report/html/paging.ts';
import type { Queue, QueueItem } from '../report/html/queue.ts';
import { compareText } from '../text/lists.ts';
import { refusalOf } from './refusal.ts';
import type { Scope } from './scope.ts';

const ITEMS_A_PAGE = 10;

/** One page of all that waits in a namespace. `report` is the caller's, if it has one already. */
export async function namespaceQueue(
  scope: Scope,
  opened: OpenNamespace,
  { q, kind, page }: Query,
  report?: Staleness,
): Promise<Queue> {
  const items = itemsOf(report ?? (await scope.report(opened)), kind);
  const shown = pageOf(
    items.filter((item) => matches(wordsOf(item), q)),
    page,
    ITEMS_A_PAGE,
  );
  return { ...shown, items: await withTexts(scope, shown.items), unread: [], uncounted: 0 };
}

/**
 * One page of all that waits in the fleet. The summaries say how many items each namespace has, so only those on this page
 * are opened. They go by name, because an order by need would change with each decision.
 */
export async function fleetQueue(scope: Scope, query: Query): Promise<Queue> {
  if ('only' in scope) return namespaceQueue(scope, scope.open(scope.only), query);
  const { q, kind, page } = query;
  const rows = (await scope.summaries.report()).namespaces
    .filter(({ name }) => !q || matches(name, q))
    .sort((a, b) => compareText(a.name, b.name));
  const unread = rows.flatMap(({ name, summary, error }) => (error && !summary ? { namespace: name, error } : []));
  const uncounted = uncountedIn(rows).length;
  // A name holds the place of an item whose namespace has not been opened.
  let places = rows.flatMap((row): (string | QueueItem)[] =>
    Array.from({ length: countIn(row, kind) }, () => row.name),
  );
  for (;;) {
    const shown = pageOf(places, page, ITEMS_A_PAGE);
    const name = shown.items.find((place) => typeof place === 'string');
    if (name === undefined)
      return { ...shown, items: await withTexts(scope, shown.items as QueueItem[]), unread, uncounted };
    let items: QueueItem[] = [];
    try {
      items = itemsOf(await scope.report(scope.open(name)), kind);
    } catch (error) {
      unread.push({ namespace: name, error: refusalOf(error).message });
    }
    places = [...places.slice(0, places.indexOf(name)), ...items, ...places.slice(places.lastIndexOf(name) + 1)];
  }
}

function countIn({ summary }: FleetRow, kind: string | undefined): number {
  if (!summary) return 0;
  return (isWanted('change', kind) ? summary.held : 0) + (isWanted('doubt', kind) ? summary.statuses.doubtful : 0);
}

function isWanted(kind: QueueItem['kind'], typed: string | undefined): boolean {
  return !typed || kind === typed;
}

function itemsOf(report: Staleness, kind: string | undefined): QueueItem[] {
  const waiting = waitingIn(report).filter((item) => isWanted(item.kind, kind));
  return waiting.map((item) => ({ ...item, namespace: report.namespace }));
}

function wordsOf(item: QueueItem): string {
  if (item.kind === 'doubt') return [item.note, ...item.reasons].join(' ');
  const { change } = item;
  return [item.note, titleOf(change), change.message, ...change.evidence.map(({ text }) => text)].join(' ');
}

/** Adds the present text of each doubt's note. */
async function withTexts(scope: Scope, items: QueueItem[]): Promise<QueueItem[]> {
  const doubts = items.filter(({ kind }) => kind === 'doubt');
  const names = [...new Set(doubts.map(({ namespace }) => namespace))];
  const folders = new Map(names.map((name) => [name, scope.open(name).readFolder().folder]));
  const texts = await redact(doubts.map(({ namespace, note }) => folders.get(namespace)?.get(note)?.text ?? ''));
  return items.map((item) => (item.kind === 'doubt' ? { ...item, text: texts[doubts.indexOf(item)] } : item));
}
