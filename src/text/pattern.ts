import { createContext, Script } from 'node:vm';
import { Fault } from '../core/errors.js';
import { opening } from './excerpt.js';
import { UNSPACED } from './letters.js';

const TIME_LIMIT_MS = 800;

const SLASHED = /^\/(.+)\/([gimsu]*)$/s;
const LEADING_FLAGS = /^\(\?([ims]+)\)(.+)$/s;

/** JavaScript takes each of these without complaint and then matches something else, so a ban would never fire. */
const MISREAD: [RegExp, string][] = [
  [/[\b]/, 'holds a backspace, which is what \\b means in double quotes. Use single quotes, or write \\\\b.'],
  [/(?<!\\)(\\\\)*\\[AZzGQhRK]/, 'uses an escape that JavaScript lacks, such as \\A or \\Z. Use ^ and $ for the ends.'],
  [/\[:(alnum|alpha|digit|lower|upper|space|punct|word|xdigit):\]/, 'uses a POSIX class. Write \\d, \\s or [a-z].'],
];

/** Takes a pattern bare, as `/…/flags`, or with leading flags as in `(?i)…`. A string says why it is refused. */
export function compilePattern(written: string): RegExp | string {
  // A YAML block ends in a line break that nobody means.
  const text = written.replace(/\n$/, '');
  const [, inner = text, trailing = ''] = SLASHED.exec(text) ?? [];
  const [, leading = '', source = inner] = LEADING_FLAGS.exec(inner) ?? [];
  const misread = MISREAD.find(([mark]) => mark.test(source));
  if (misread) return misread[1];
  const flags = [...new Set(leading + trailing)].filter((flag) => 'ims'.includes(flag)).join('');
  return tryCompiling(
    source.replace(TOKEN, (token) => forEveryScript(token)),
    `${flags}u`,
  );
}

const ESCAPE = String.raw`\\[pPu]\{[^}]*\}|\\.`;
const TOKEN = new RegExp(String.raw`${ESCAPE}|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|[{}\]]`, 'gsu');
/** An escape, or a hyphen beside a class such as \w, where it makes no range. */
const IN_A_CLASS = new RegExp(String.raw`${ESCAPE}|(?<=\\[dsw])-|-(?=\\[dsw])`, 'gisu');
const LETTER = String.raw`\p{L}\p{M}\p{N}_`;
const PREFIXING = String.raw`[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Hangul}]`;
/** Where a script has no spaces, or attaches to a Latin word, any letter may be a word's edge. */
const EDGE = `(?<=[${LETTER}])(?![${LETTER}])|(?<![${LETTER}])(?=[${LETTER}])|(?<=[${UNSPACED}])|(?=[${UNSPACED}])|(?<=${PREFIXING})(?=[A-Za-z0-9])|(?<=[A-Za-z0-9])(?=${PREFIXING})`;
const DIGITS = { '\\d': '\\p{Nd}', '\\D': '\\P{Nd}' };
const OUTSIDE: Record<string, string> = {
  ...DIGITS,
  '\\w': `[${LETTER}]`,
  '\\W': `[^${LETTER}]`,
  '\\b': `(?:${EDGE})`,
  '\\B': `(?!${EDGE})`,
};
const INSIDE: Record<string, string> = { ...DIGITS, '\\w': LETTER, '\\W': String.raw`\p{P}\p{S}\p{Z}\p{C}` };

/** JavaScript's \w, \b and \d know only ASCII. Its Unicode mode also refuses habits such as \- and a bare brace. */
function forEveryScript(token: string, classes = OUTSIDE): string {
  if (token.length > 1 && token.startsWith('['))
    return token.replace(IN_A_CLASS, (inner) => forEveryScript(inner, INSIDE));
  const plain = /^\\?([^A-Za-z0-9])$/su.exec(token)?.[1];
  return plain === undefined ? (classes[token] ?? token) : `\\u{${plain.codePointAt(0)?.toString(16)}}`;
}

function tryCompiling(source: string, flags: string): RegExp | string {
  try {
    return new RegExp(source, flags);
  } catch (error) {
    const cause = (error as Error).message.split(': ').at(-1)?.toLowerCase();
    return `is not a JavaScript regular expression (${cause}). Put \\ before a mark that is plain text.`;
  }
}

/** The first match. Throws a `Fault` for a pattern that runs away, or that a filled-in field has broken. */
export function findPattern(written: string, text: string): RegExpExecArray | null {
  const name = `The pattern ${showPattern(written)}`;
  const compiled = compilePattern(written);
  if (typeof compiled === 'string') throw new Fault('bad_reply', `${name} ${compiled}`);
  return limitMatching(name, () => compiled.exec(text));
}

export const showPattern = (written: string): string =>
  SLASHED.test(written) ? opening(written) : `/${opening(written)}/`;

let sandbox: { script: Script; context: { work?: unknown } } | undefined;

/** Runs work that matches users' patterns. Only a script's time limit can stop a regular expression midway. */
export function limitMatching<T>(name: string, work: () => T): T {
  sandbox ??= { script: new Script('work()'), context: createContext() };
  sandbox.context.work = work;
  try {
    return sandbox.script.runInContext(sandbox.context, { timeout: TIME_LIMIT_MS });
  } catch (error) {
    const isRunaway = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    if (!isRunaway && !(error instanceof RangeError)) throw error;
    throw new Fault('bad_reply', `${name} ran too long and was stopped. Avoid a repeat inside a repeat, as in (a+)+.`);
  }
}
