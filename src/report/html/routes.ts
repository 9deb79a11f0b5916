/** Where a namespace's pages and actions are. A view that is given none is a report, with no links and no buttons. */
export class Routes {
  readonly namespace: string;

  constructor(name: string) {
    this.namespace = `/namespaces/${encodeURIComponent(name.toWellFormed())}`;
  }

  note(path: string): string {
    return `${this.namespace}/note?${new URLSearchParams({ path })}`;
  }

  /** The URL of a run (`3`), or of one of its changes (`3.2`). */
  run(id: number | string): string {
    const [run, change] = String(id).split('.');
    return `${this.namespace}/runs/${run}${change ? `#change-${id}` : ''}`;
  }

  action(verb: 'accept' | 'reject' | 'undo' | 'dream', id?: number | string): string {
    return `${this.namespace}/${verb}${id === undefined ? '' : `/${id}`}`;
  }
}
