export const sum = <Item>(items: readonly Item[], read: (item: Item, index: number) => number): number =>
  items.reduce((total, item, index) => total + read(item, index), 0);

/** Node 20 lacks `Map.groupBy`. */
export function groupBy<Item, Key>(items: Item[], getKey: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = getKey(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
