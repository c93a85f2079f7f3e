import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptAround, excerptNearest, excerptsAtDifference, opening } from '../../src/text/excerpt.js';

const FILLER = 'Thank you for **writing** to us about this. '.repeat(8);

test.each([
  ['14 days', 'Some days are busy, and there are 2 forms, so please post it within 30 DAYS.', 'within 30 DAYS'],
  ['$5', 'Ask for 2 labels at the counter of any of our shops. Postage is $7.50.', '$7.50'],
  ['full refund', 'We offer a partial Refund.', 'partial Refund'],
  ['14 يوم', 'يُمكنك الإرجاع خلال ٣٠ يومًا', 'خلال ٣٠ يومًا'],
  ['1042', 'Your order is 2077.', 'order is 2077'],
])('for a missing %j it quotes the nearest thing, as written', (phrase, sentence, shown) => {
  const excerpt = excerptNearest(`${FILLER}${sentence} ${FILLER}`, phrase);
  expect(excerpt).toContain(shown);
  expect(excerpt).toMatch(/^….{30,120}…$/);
});

test('with nothing near, it quotes the start', () => {
  expect(excerptNearest(FILLER, 'voucher')).toMatch(/^Thank you for .*…$/);
});

test('a short answer is quoted whole, on one line', () => {
  expect(excerptAround('We\n\nGUARANTEE it.\n', 'guarantee')).toBe('We GUARANTEE it.');
});

test('an excerpt holds the phrase and only whole characters, however folding changes lengths', () => {
  const unit = fc.constantFrom('😀', 'ß', 'ﷺ', 'سَّ', '**b** ', '\u200b', '   ', 'e\u0301', '語');
  const noise = fc.string({ unit, maxLength: 400, size: 'max' });
  fc.assert(
    fc.property(noise, noise, (before, after) => {
      const text = `${before}Voucher${after}`;
      expect(excerptAround(text, 'voucher')).toContain('Voucher');
      expect(excerptAround(text, 'voucher') + opening(text)).not.toMatch(/\p{Surrogate}/u);
    }),
    { seed: 7, numRuns: 150 },
  );
});

test('two long texts that differ late are quoted at the difference', () => {
  const [one, other] = excerptsAtDifference(
    `${FILLER}Send it in 14 days.`,
    `${FILLER.toUpperCase()}Send it in 30 days.`,
  );
  expect(one).toMatch(/^….{20,60}14 days\.$/);
  expect(other).toMatch(/^….{20,60}30 days\.$/);
  expect(excerptsAtDifference(FILLER, `${FILLER}Goodbye.`)[1]).toContain('Goodbye.');
  expect(excerptsAtDifference(`A${FILLER}`, `B${FILLER}`)).toBeUndefined();
});
