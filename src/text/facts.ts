// The parts of an answer that are particular to it, and that another wording would keep.

const AMOUNT = String.raw`\p{Nd}+(?:[.,]\p{Nd}+)*`;
const PERIOD = String.raw`(?:(?:business|working|calendar) )?(?:minute|hour|day|week|month|year|night)s?\b|(?:Tage|Wochen|Monate|jours|semaines|mois|días|semanas|meses|أيام|يوم|ساعة|ساعات|أشهر|شهر)`;

/** The surest first. */
const PATTERNS = {
  link: /https?:\/\/[^\s<>"')\]]*[^\s<>"')\].,;:!?*]/gu,
  amount: new RegExp(
    String.raw`\p{Sc}${AMOUNT}|(?<![\p{Nd}.,])${AMOUNT} ?(?:[%\p{Sc}]|(?:USD|EUR|GBP|SAR|AED|kr|euros|dollars)\b|ريال)`,
    'gu',
  ),
  period: new RegExp(String.raw`(?<![\p{L}\p{Nd}.,])(?:\p{Nd}+[-–])?${AMOUNT} (?:${PERIOD})`, 'gu'),
  code: /(?<![\w-])(?=[A-Z\d-]{0,20}\d)(?=[A-Z\d-]{0,20}[A-Z])[A-Z\d][A-Z\d-]{3,20}(?![\w-])/gu,
  date: /(?<![\d-])\d{4}-\d\d-\d\d(?!\d)|\b(?:Jan|Febr)uary \d\d?\b|\b(?:March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber) \d\d?\b|(?<![\d:])\d\d?:\d\d(?![\d:])/gu,
  /** Not the number of an item in a list. */
  number: new RegExp(
    String.raw`(?<![\p{sc=Latin}\p{Nd}_.,:/-])(?!\d[.)]\s\S)${AMOUNT}(?:-\p{Nd}+)*(?![\p{sc=Latin}\p{Nd}_]|[:/]\d)`,
    'gu',
  ),
  name: /(?<=[\p{Ll},] ["“*]{0,2})\p{Lu}\p{Ll}{2,}(?: \p{Lu}\p{Ll}+){0,2}(?![\p{L}'’])/gu,
};

export interface Fact {
  kind: keyof typeof PATTERNS;
  text: string;
  start: number;
}

/** Each stretch of the text is at most one fact. */
export function listFacts(text: string): Fact[] {
  const facts: Fact[] = [];
  const taken = new Uint8Array(text.length);
  for (const [kind, pattern] of Object.entries(PATTERNS) as [Fact['kind'], RegExp][]) {
    for (const { 0: found, index: start } of text.matchAll(pattern)) {
      if (taken[start] || taken[start + found.length - 1]) continue;
      taken.fill(1, start, start + found.length);
      facts.push({ kind, text: found, start });
    }
  }
  return facts;
}

/** Words in any script. One without spaces is taken a letter at a time. */
export const listWords = (text: string): string[] => text.toLowerCase().match(/\p{sc=Han}|[\p{L}\p{M}\p{N}]+/gu) ?? [];
