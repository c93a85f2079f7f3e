// A number is compared by its value, however it is grouped and whatever zeros it ends in.

const SPACE = ' \\u00a0\\u2009\\u202f';
/** Groups of three after a space, or digits with any marks between them. In a row of numbers, as in a phone's, spaces group nothing. */
const NUMBER = new RegExp(
  `(?<![\\d+][.,${SPACE}]?)[1-9]\\d{0,2}(?:[${SPACE}]\\d{3}){1,6}(?:[.,]\\d+)?(?![${SPACE}]?\\d)|\\d+(?:[.,'\\u060c]\\d+){0,20}`,
  'g',
);
const HAS_MARK = new RegExp(`\\d[.,'\\u060c${SPACE}]\\d`);
/** The whole part, its mark, and the fraction after another mark. India groups by two before the last three. */
const GROUPED = new RegExp(`^([1-9]\\d{0,2}([.,'\\u060c${SPACE}])(?:\\d{2,3}\\2)*\\d{3})(?:(?!\\2)[.,](\\d+))?$`);
const AMBIGUOUS = /^[1-9]\d{0,2}([.,])\d{3}$/;

/** The mark that groups in `2,500` and `2.500`. Without one, the first is 2500 and the second is left as it is. */
type Grouping = ',' | '.' | undefined;

function writeValue(written: string, grouping: Grouping): string {
  const mark = AMBIGUOUS.exec(written)?.[1];
  if (mark === '.' && grouping === undefined) return written;
  const grouped = mark === undefined || mark === (grouping ?? ',') ? GROUPED.exec(written) : null;
  const [whole, fraction = '', ...more] = grouped
    ? [grouped[1]?.replace(/\D/g, ''), grouped[3]]
    : written.split(/[.,]/);
  if (more.length > 0) return written;
  const end = fraction.search(/[^0]0*$/) + 1;
  return end > 0 ? `${whole}.${fraction.slice(0, end)}` : `${whole}`;
}

/** The text with each number in one plain form: `1 300,50` is `1300.5`. */
export const foldNumbers = (text: string, grouping?: Grouping): string =>
  HAS_MARK.test(text)
    ? text.replace(NUMBER, (written) => (written.length > 40 ? written : writeValue(written, grouping)))
    : text;

/** Every way in which the text's numbers can be read, as written too. */
export const listReadings = (text: string): string[] =>
  HAS_MARK.test(text) ? [...new Set([text, foldNumbers(text, ','), foldNumbers(text, '.')])] : [text];
