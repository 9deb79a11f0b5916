const SELF = 'http://console.invalid';

/** The path and query of an address on this console, without the given fields. Undefined if it leads elsewhere. */
export function localAddress(typed: string | undefined, ...without: string[]): string | undefined {
  if (!typed?.startsWith('/') || !URL.canParse(typed, SELF)) return undefined;
  const url = new URL(typed, SELF);
  // A browser reads a path that starts with two slashes as the name of a host.
  if (url.origin !== SELF || url.pathname.startsWith('//')) return undefined;
  for (const field of without) url.searchParams.delete(field);
  return url.pathname + url.search;
}

/** The address that a request asked for, without the given fields. */
export function addressOf({ url }: { url: string }, ...without: string[]): string {
  const { pathname, search } = new URL(url);
  return localAddress(pathname + search, ...without) ?? '/';
}
