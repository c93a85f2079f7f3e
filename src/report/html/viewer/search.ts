/** What the page's script knows of one row. */
export interface RowData {
  id: string;
  isChanged: boolean;
  isFailing: boolean;
  /** The share of its attempts that went the rarer way. */
  flakiness: number;
  latency: number;
  tags: string[];
  questions: string;
  /** What the agent said and called, in every attempt. */
  answers: string;
}

/** How well each row matches: above 0 where it has every word and every phrase in quotes. */
export type Search = (query: string, rows: RowData[]) => Map<RowData, number>;

/** The page runs this function's own source, so it may use nothing from outside itself. */
export function createSearch(foldLetters: (text: string) => string): Search {
  const fold = (text: string): string =>
    foldLetters(text)
      .replace(/[*_~`]/g, '')
      .replace(/\s+/g, ' ')
      .trim();
  const folded = new Map<RowData, string[]>();
  const isLetter = (char = ''): boolean => /[\p{L}\p{N}]/u.test(char);

  /** Most for the whole text, then for whole words, and least for a part of one. */
  function rate(text: string, term: string): number {
    if (text === term) return 8;
    let best = 0;
    for (let at = text.indexOf(term); at !== -1 && best < 4; at = text.indexOf(term, at + 1))
      best = isLetter(text[at - 1]) || isLetter(text[at + term.length]) ? 1 : 4;
    return best;
  }

  return (query, rows) => {
    const terms = Array.from(fold(query).matchAll(/"([^"]+)"|[^\s"]+/g), ([word, phrase]) => phrase ?? word);
    const score = (row: RowData): number => {
      if (!folded.has(row)) folded.set(row, [row.id, row.questions, row.answers].map(fold));
      const [id = '', questions = '', answers = ''] = folded.get(row) ?? [];
      const rateTerm = (term: string): number =>
        Math.max(2 * rate(id, term), 2 * rate(questions, term), rate(answers, term));
      const rates = terms.map(rateTerm);
      return rates.includes(0) ? 0 : rates.reduce((sum, one) => sum + one, terms.length * rateTerm(terms.join(' ')));
    };
    return new Map(rows.map((row) => [row, terms.length === 0 ? 1 : score(row)]));
  };
}
