import { expect, test } from 'vitest';
import { createMask, maskDeep } from '../../src/text/secrets.js';

const SECRET = 'pa"ss/wörd +9?>>~';
const mask = createMask([SECRET]);

test.each([
  ['as it is', SECRET],
  ['JSON-escaped', 'pa\\"ss/wörd +9?>>~'],
  ['JSON-escaped to ASCII', 'pa\\"ss/w\\u00f6rd +9?>>~'],
  ['URL-encoded', encodeURIComponent(SECRET)],
  ['form-encoded', 'pa%22ss%2Fw%C3%B6rd+%2B9%3F%3E%3E%7E'],
  ['in base64', Buffer.from(SECRET).toString('base64')],
  ['in base64url', Buffer.from(SECRET).toString('base64url')],
])('a secret is masked %s', (_, form) => {
  expect(mask(`a ${form} b ${form}`)).toBe('a *** b ***');
});

test.each(['a:', 'ab:', 'abc:'])('a secret is masked inside Basic credentials that start with %j', (user) => {
  expect(mask(Buffer.from(`${user}${SECRET}`).toString('base64'))).toMatch(/^.{2,6}\*\*\*.{0,3}$/);
});

test('a secret that holds another is masked whole', () => {
  expect(createMask(['middle', 'left-middle-right'])('left-middle-right')).toBe('***');
});

test('secrets that overlap, or start alike, leave nothing of either', () => {
  expect(createMask(['first-shared', 'shared-second'])('a first-shared-second b')).toBe('a *** b');
  const tokens = ['one', 'two'].map((claims) => `eyJhbGciOiJIUzI1NiJ9.${claims}.signature`);
  expect(createMask(tokens)(tokens.join(' '))).toBe('*** ***');
});

test('values too short to be secrets are left alone', () => {
  expect(createMask(['', '1', 'true', '       '])('1 is true,        really')).toBe('1 is true,        really');
});

test('data is masked in values and keys', () => {
  expect(maskDeep({ [SECRET]: [{ key: SECRET, count: 1, none: null }] }, mask)).toEqual({
    '***': [{ key: '***', count: 1, none: null }],
  });
});

test('a key that was cut short is masked, and a prefix that all keys share is not', () => {
  const mask = createMask(['sk-test-0123456789abcdefghijklmnop']);
  expect(mask('Keys start with sk-test-. Mine is sk-test-0123456789abc...')).toBe(
    'Keys start with sk-test-. Mine is ***...',
  );
});
