const MAX_LENGTH = 60;

/** A name as an id that is easy to type after `--case`. */
export function slugOf(name: string): string {
  if (/^\w[\w.-]*$/.test(name) && name.length <= MAX_LENGTH) return name;
  const lastPart = /^\S+$/.test(name) ? (name.split('/').at(-1) ?? name) : name;
  const words = lastPart.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
  return [...words.join('-')].slice(0, MAX_LENGTH).join('').replace(/-$/, '');
}

/** Hands out each id once. `taken` maps the suite's ids to their questions, so a case imported again keeps its id. */
export function idDispenser(taken: Map<string, string>): (wanted: string, question: string) => string {
  const given = new Set<string>();
  const lastSuffix = new Map<string, number>();
  return (wanted, question) => {
    let id = wanted;
    while (given.has(id) || (taken.get(id) ?? question) !== question) {
      const suffix = (lastSuffix.get(wanted) ?? 1) + 1;
      lastSuffix.set(wanted, suffix);
      id = `${wanted}-${suffix}`;
    }
    given.add(id);
    return id;
  };
}
