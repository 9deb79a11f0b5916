/** Returns the nodes from the root to a leaf. Other branches hold messages that were edited or retried. */
export function branchTo<Node>(leaf: Node | undefined, parentOf: (node: Node) => Node | undefined): Node[] {
  const branch = new Set<Node>();
  for (let node = leaf; node !== undefined && !branch.has(node); node = parentOf(node)) branch.add(node);
  return [...branch].reverse();
}
