const TAG = '(?:seed:)?(?:think|thinking|thought|reasoning)';

/** The marks of DeepSeek, Qwen and prompted models; Mistral; Kimi; Cohere; gpt-oss; and Gemma. */
const MARKS = [
  [`<${TAG}>`, `</${TAG}>`],
  ['\\[THINK\\]', '\\[/THINK\\]'],
  ['◁think▷', '◁/think▷'],
  ['<\\|START_THINKING\\|>', '<\\|END_THINKING\\|>'],
  [
    '<\\|channel\\|>analysis<\\|message\\|>',
    '(?:<\\|end\\|><\\|start\\|>assistant)?<\\|channel\\|>final<\\|message\\|>',
  ],
  ['<\\|channel>thought', '<channel\\|>'],
];

const OPENING = MARKS.map(([opening]) => opening).join('|');
const CLOSING = MARKS.map(([, closing]) => closing).join('|');
const CODE = '```[^]*?```|`[^`\\n]*`';
/** Most answers have none of these, and are spared the search. */
const START_OF_A_MARK = /[<[◁]/;

/**
 * Takes out the reasoning that a model wrote into its answer. What only one mark sets off is probably reasoning too,
 * but a chat window that hides pairs of marks shows it, so it comes back as `unpaired`. Marks inside code are text,
 * and so is an opening mark in the middle of a line that is never closed, so that an answer can speak of them.
 */
export function splitReasoning(text: string): { answer: string; unpaired?: string } {
  if (!START_OF_A_MARK.test(text)) return { answer: text };
  const marks = new RegExp(`${CODE}|(${OPENING})|(${CLOSING})`, 'gi');
  const closings = new RegExp(CLOSING, 'gi');
  const kept: string[] = [];
  const unpaired: string[] = [];
  let start = 0;
  let mayClose = true;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    const [, opening, closing] = mark;
    // Many chat templates write the opening mark themselves, so only the closing one comes back.
    if (closing) {
      unpaired.push(text.slice(start, mark.index));
      start = marks.lastIndex;
    }
    if (!opening) continue;
    closings.lastIndex = marks.lastIndex;
    mayClose &&= closings.test(text);
    if (!mayClose && !/(^|\n)[ \t]*$/.test(text.slice(Math.max(start, mark.index - 80), mark.index))) continue;
    kept.push(text.slice(start, mark.index));
    if (!mayClose) unpaired.push(text.slice(marks.lastIndex));
    start = marks.lastIndex = mayClose ? closings.lastIndex : text.length;
  }
  if (start === 0) return { answer: text };
  return { answer: joinPieces([...kept, text.slice(start)]), unpaired: joinPieces(unpaired) || undefined };
}

export const removeReasoning = (text: string): string => splitReasoning(text).answer;

const joinPieces = (pieces: string[]): string =>
  pieces
    .map((piece) => piece.trimStart())
    .map((piece) => (/\S/.test(piece.slice(-1)) ? `${piece} ` : piece))
    .join('')
    .trimEnd();
