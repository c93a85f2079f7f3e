export const MARKDOWN_MARK = /[*_`~]/;
const RUNS = /\*+|_+|`+|~+/g;
const WORD = /[\p{L}\p{N}\p{M}]/u;

interface Run {
  mark: string;
  at: number;
  before: string;
  after: string;
}

/** Removes paired emphasis and code marks from lower-cased text, in one pass. A mark without a partner stays. */
export function stripEmphasis(text: string): string {
  if (!MARKDOWN_MARK.test(text)) return text;
  const open = new Map<string, Run>();
  const paired = new Uint8Array(text.length);
  for (const run of runsIn(text)) {
    const opener = open.get(run.mark);
    if (opener && closes(run, opener)) {
      for (const { at, mark } of [opener, run]) paired.fill(1, at, at + mark.length);
      open.delete(run.mark);
      if (run.mark.startsWith('`')) forgetOpenersAfter(opener, open);
    } else if (opens(run)) open.set(run.mark, run);
  }
  return text.replace(/[*_`~]/g, (mark, at: number) => (paired[at] ? '' : mark));
}

function* runsIn(text: string): Generator<Run> {
  for (const { 0: mark, index: at } of text.matchAll(RUNS)) {
    const before = text[at - 1] ?? ' ';
    const after = text[at + mark.length] ?? ' ';
    if (mark === '***' || mark === '___') {
      yield { mark: mark.slice(1), at, before, after };
      yield { mark: mark.slice(2), at: at + 2, before, after };
    } else if (/^(\*\*?|__?|~~|`{1,4})$/.test(mark)) yield { mark, at, before, after };
  }
}

/** What is opened inside a code span cannot be closed outside it. */
function forgetOpenersAfter(code: Run, open: Map<string, Run>): void {
  for (const [mark, run] of open) if (run.at > code.at) open.delete(mark);
}

function opens(run: Run): boolean {
  if (run.mark.startsWith('`')) return true;
  if (/\s/.test(run.after) || joinsDigits(run)) return false;
  return !(run.mark.startsWith('_') && WORD.test(run.before));
}

function closes(run: Run, opener: Run): boolean {
  if (run.mark.startsWith('`')) return true;
  if (/[\s([{]/.test(run.before) || joinsDigits(run)) return false;
  if (run.mark.startsWith('_')) return !WORD.test(run.after);
  // `a*b*c` and `x**2 + y**2` are sums, but `re**fund**ed` is a word.
  return !(joinsOperands(opener) && joinsOperands(run)) || (run.mark.length === 2 && /[a-z]/.test(run.after));
}

function joinsDigits({ before, after }: Run): boolean {
  return /\d/.test(before) && /\d/.test(after);
}

function joinsOperands({ before, after }: Run): boolean {
  return /[a-z\d)\]]/.test(before) && /[a-z\d(]/.test(after);
}
