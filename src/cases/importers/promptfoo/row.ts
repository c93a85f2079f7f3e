import { isSupplied, type Mapping, textsOf } from '../loose-values.js';

/** A cell is an assertion only if it starts with one of promptfoo's types; anything else must equal the answer. */
const TYPES = [
  'i?contains(?:-all|-any)?|(?:contains|is)-(?:json|html|sql|xml)|is-refusal|is-valid-[a-z-]+|equals|regex|starts-with',
  'javascript|python|ruby|webhook|fn|eval|grade|llm-rubric|search-rubric|g-eval|factuality|model-graded-[a-z]+|pi',
  'similar(?::(?:cosine|dot|euclidean))?|classifier|moderation|guardrails|answer-relevance|context-[a-z]+',
  'conversation-relevance|bleu|gleu|meteor|rouge-n|levenshtein|perplexity(?:-score)?|cost|latency|finish-reason',
  'word-count|tool-call-f1|skill-used|select-best|max-score|trace-[a-z-]+|trajectory:[a-z-]+',
];
const ASSERTION = new RegExp(`^((?:not-)?(?:${TYPES.join('|')}))(?:\\(([\\d.]+)\\))?(?::(.*))?$`, 's');

function assertionOf(cell: string): Mapping {
  const [, type, threshold, value] = ASSERTION.exec(cell) ?? [];
  if (type === undefined) return { type: 'equals', value: cell };
  return { type: type === 'grade' ? 'llm-rubric' : type, threshold, value: value?.trim() };
}

const headerOf = (written: string): string => written.trim().replace(/^__\w+/, (name) => name.toLowerCase());

/** A row of a CSV file as the test that promptfoo makes of it. */
export function testOfRow(row: Mapping): Mapping {
  const cells = Object.entries(row).map(([header, cell]) => [headerOf(header), cell] as const);
  const special = new Map(cells.filter(([header, cell]) => header.startsWith('__') && isSupplied(cell)));
  const take = (header: string): unknown => {
    const cell = special.get(header);
    special.delete(header);
    return cell;
  };
  const assert = [...special.keys()]
    .filter((header) => header.startsWith('__expected'))
    .map((header) => {
      const assertion = assertionOf(String(take(header)).trim());
      return { ...assertion, threshold: take(`__config:${header}:threshold`) ?? assertion.threshold };
    });
  const test = {
    vars: Object.fromEntries(cells.filter(([header]) => header !== '' && !header.startsWith('__'))),
    assert,
    description: take('__description'),
    threshold: take('__threshold'),
    providerOutput: take('__provideroutput'),
    options: { prefix: take('__prefix'), suffix: take('__suffix') },
  };
  const metadata = [...special].map(([header, cell]) => [
    header.replace(/^__(metadata:)?|\[\]$/g, ''),
    header.endsWith('[]') ? textsOf(cell, ',') : cell,
  ]);
  return { ...test, metadata: Object.fromEntries(metadata) };
}
