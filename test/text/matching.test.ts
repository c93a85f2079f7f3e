import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { containsText, foldText } from '../../src/text/matching.js';

const FOUND = {
  'letter case': [
    ['Free Shipping', 'FREE shipping today'],
    ['grösse', 'Welche Größe?'],
    ['maß', 'MAẞE'],
    ['οδός', 'ΟΔΌΣ'],
    ['κοσ', 'λευκος'],
    ['İstanbul', 'to istanbul'],
    ['ışık', 'Işık'],
    ['возврат', 'ВОЗВРАТ'],
  ],
  'Arabic diacritics, tatweel and alef': [
    ['الشحن مجاني', 'الشَّحْنُ مَجَّانِيٌّ'],
    ['شُكْرًا', 'شكرا لك'],
    ['هذا', 'ه\u0670ذا'],
    ['محمد قال', 'محمد\u0610 قال'],
    ['لا ريب فيه', 'لا ريب \u06db فيه'],
    ['طلب', 'طـــلـب'],
    ['إلغاء', 'يمكن الغاء الطلب'],
    ['امن', 'ا\u0653من'],
    ['طلب', 'وبالطلب'],
  ],
  'the same letter, coded otherwise': [
    ['سؤال', 'سو\u064f\u0654ال'],
    ['رئيس', 'ر\u06cc\u0654\u06ccس'],
    ['كتابي', '\u06a9تاب\u06cc'],
    ['سلام', '\ufeb3\ufefc\ufee1'],
    ['شكرا', 'شكر\ufe70ا'],
    ['e\u0301te\u0301', 'cet été'],
    ['한국', '한국'.normalize('NFD')],
    ['ab12', 'ＡＢ１２'],
    ['ガイド', 'ｶﾞｲﾄﾞ'],
    ['30', 'تا ۳۰ روز'],
    ['٣٠', 'in 30 days'],
    ['2.5', '٢٫٥'],
    ['1,000', '١٬٠٠٠'],
    ['50%', 'خصم ٥٠٪'],
  ],
  typography: [
    ['two weeks', 'two \t\r\n weeks'],
    ['two\u00a0weeks\n', 'two\u202fweeks'],
    ['9-5', 'open 9–5'],
    ['-5', 'it is −5'],
    ['say "yes"', 'say “yes”'],
    ['wait...', 'wait…'],
    ['order 7', 'or\u00adder \u2066\u200f7\u2069'],
    ['two weeks', 'two \u200b weeks'],
    ['❤ you', '❤\ufe0f you'],
  ],
  'paired Markdown': [
    ['a full refund', 'a *full* refund'],
    ['a full refund', 'a _full_ refund'],
    ['a full refund', 'a __full__ refund'],
    ['a full refund', 'a ***full*** refund'],
    ['a full refund', '***a** full* refund'],
    ['a full refund', '**a _full_** refund'],
    ['a full refund', 'a **full\nrefund** today'],
    ['a **full** refund', 'a full refund'],
    ['note: free', '**Note:** free'],
    ['refunded', 're**fund**ed'],
    ['send order_id now', 'send `order_id` now'],
    ['send order_id now', 'send _order_id_ now'],
    ['use _id or id_ here', 'use `_id` or `id_` here'],
    ['2*3 is six', '*2*3* is six'],
    ['在14天内', '在*14天*内'],
    ['والشحن', 'و**الشحن**'],
    ['first item', '* **first** item\n* second'],
  ],
  'a mark that is asked for': [
    ['**', 'some **bold** text'],
    ['```', '```js\nrun()\n```'],
    ['2*3', '2*3*4'],
    ['**** 1234', 'card **** **** 1234'],
  ],
  'a whole number': [
    ['30 days', 'not 130 days but 30 days'],
    ['$9', '$9.50 or $9, as you like'],
    ['30 days', '1. 30 days'],
    ['30 days', 'Done.30 days'],
    ['30 days', '10-30 days'],
    ['30', 'A30B'],
    ['30天', '订单1042，30天内'],
    ['30 يوم', 'الخيارات ١٤،٣٠ يوم'],
  ],
  'a hyphen that is no sign': [
    ['$40', '$30-$40'],
    ['$40', '- $40'],
    ['$40', 'the fee—$40—applies'],
    ['1002', 'ORD-1002'],
    ['9%', '5%-9%'],
    ['10€', '5€-10€'],
    ['-$40', 'you owe −$40'],
    ['$40', '-$40 and then $40'],
  ],
  'a space at the edge': [
    [' AI ', 'AI can err'],
    [' AI ', 'I am an AI.'],
    [' AI ', 'an **AI**-made text'],
    [' AI ', '这是AI模型'],
    [' ship', 'free shipping'],
  ],
  'punctuation alone': [
    ['—', 'well—known'],
    [' - ', 'a - b'],
  ],
  'part of a word': [
    ['ship', 'Shipping'],
    ['किताब', 'किताबें'],
  ],
};

const NOT_FOUND = {
  'marks of other scripts': [
    ['resume', 'résumé'],
    ['cafe', 'cafe\u0301'],
    ['вода', 'вода\u0301'],
    ['राज', 'राज\u093c'],
    ['पल', 'पुल'],
    ['ハン', 'パン'],
    ['ｶ', 'ｶﾞ'],
    ['мои', 'мой'],
  ],
  'Arabic letters that differ': [
    ['الى', 'الي'],
    ['مدرسة', 'مدرسه'],
    ['سوال', 'سؤال'],
    ['سوال', 'سو\u0654ال'],
    ['بير', 'ب\u06cc\u0654ر'],
  ],
  'superscripts and fractions': [
    ['m2', 'm²'],
    ['1/2', '½'],
    ['2', '2½ days'],
  ],
  'part of a longer number': [
    ['30 days', '130 days'],
    ['30 days', '2.30 days'],
    ['30 days', '1,030 days'],
    ['300 days', '1,300 days'],
    ['30 يوم', '٢٫٣٠ يوم'],
    ['300 ريال', '١٬٣٠٠ ريال'],
    ['300 ريال', '١،٣٠٠ ريال'],
    ['300', '１，３００'],
    ['CHF 1', "CHF 1'300"],
    ['$9', '$90'],
    ['$9', '$9,000'],
    ['$9', '**$9**.50'],
    ['costs 9.', 'costs 9.50'],
    ['5%', 'only .5%'],
    ['३०', '१३०'],
  ],
  'a number without its sign': [
    ['$40', '-$40'],
    ['$40', 'Balance: −$40'],
    ['40', '(-$40)'],
    ['40', '$-40'],
    ['5度', '温度为-5度'],
  ],
  'a space at the edge, inside a word': [
    [' AI ', 'Email us'],
    ['ship ', 'free shipping'],
    [' кот ', 'который'],
  ],
  'other punctuation than was written': [
    ['—', 'well-known'],
    ['’', "it's"],
    [' - ', 'well-known'],
  ],
  'a lone mark': [
    ['orderid', 'order_id'],
    ['myorderid', 'my_order_id'],
    ['order id', 'order_id'],
    ['order_id', 'orderid'],
    ['234', '2*3*4'],
    ['23', '2**3 + 4**5'],
    ['abc', 'a*b*c'],
    ['x2', 'x**2 + y**2'],
    ['2 3', '2 * 3 * 4'],
    ['use args', 'use *args and **kwargs'],
  ],
  'a phrase that folds to nothing': [
    ['', 'anything'],
    [' \u200b\u064e\u0640', 'any thing'],
  ],
};

for (const [table, found] of [
  [FOUND, true],
  [NOT_FOUND, false],
]) {
  describe.each(Object.entries(table))('%s', (_, pairs) => {
    test.each(pairs)(`%j is ${found ? '' : 'not '}in %j`, (phrase, text) => {
      expect(containsText(text, phrase)).toBe(found);
    });
  });
}

describe('for generated text', () => {
  const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 7, numRuns: 500 });
  const over = (letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1 });
  const words = fc.array(over('abcßİıσςéñжسؤأكيガ한'), { minLength: 1, maxLength: 6 });

  test('a text is found in itself, unless it folds to nothing', () => {
    holds(fc.oneof(fc.string({ unit: 'binary' }), over('*_`~ a1.,')), (text) => {
      expect(containsText(text, text)).toBe(foldText(text) !== '');
    });
  });

  test('letter case, normal form, spacing and emphasis change nothing', () => {
    const dress = fc.constantFrom(
      (word) => word.toUpperCase(),
      (word) => word.normalize('NFD'),
      (word) => [...word].join('\u200d'),
      (word) => `\u00a0${word}\n`,
      ...['*', '**', '***', '_', '__', '`'].map((mark) => (word) => `${mark}${word}${mark}`),
    );
    holds(words, fc.infiniteStream(dress), (plain, dresses) => {
      const dressed = plain.map((word) => dresses.next().value(word));
      expect(foldText(dressed.join(' '))).toBe(foldText(plain.join(' ')));
    });
  });

  test('the short way for ASCII agrees with the long way', () => {
    holds(fc.string({ unit: 'binary-ascii' }), (text) => {
      expect(foldText(`${text}\u200b`)).toBe(foldText(text));
    });
  });

  test('a number is found only where it stands whole', () => {
    const number = fc.stringMatching(/^[12]{1,2}([.,][12]{1,2})?$/);
    holds(number, fc.array(number), (wanted, numbers) => {
      expect(containsText(numbers.join(', '), wanted)).toBe(numbers.includes(wanted));
    });
  });
});

test.each(['*a ', '130 days ', '\u0301\u0316', 'سَ '])('a phrase is found after a megabyte of %j', (unit) => {
  expect(containsText(`${unit.repeat(1e6 / unit.length)} 30 days`, '30 days')).toBe(true);
});

test('one accent before 8 MB of plain text folds as a short text does', () => {
  expect(foldText(`É ${'Some Words '.repeat(750_000)}`) === `é ${'some words '.repeat(750_000)}`.trim()).toBe(true);
});
