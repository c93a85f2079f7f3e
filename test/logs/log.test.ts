import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InvalidInput } from '../../src/core/errors.js';
import { openLog } from '../../src/logs/log.js';
import { StandIns } from '../../src/logs/stand-ins.js';
import { scratchFolder } from '../rig/folder.js';
import { CALL, EXPORTS, FIRST, SECOND, SHIPPED, SOON } from './exports.js';

async function read(file, text, request) {
  const log = await openLog({ files: [file], cwd: scratchFolder({ [file]: text }), ...request });
  return { ...log, conversations: [...(await log.load(log.openings)).values()] };
}
const toLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');

test.each(EXPORTS)('%s gives the turns, the calls and the rating', async (_, file, text, hasCalls) => {
  for (const saved of [
    text.replace('HUMAN', 'human'),
    `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`,
    text.replaceAll('\n', '\r'),
  ]) {
    const { conversations, unread } = await read(file, saved);
    const turns = [
      { input: FIRST, answer: SHIPPED, calls: hasCalls ? [CALL] : [] },
      { input: SECOND, answer: SOON, calls: [] },
    ];
    expect({ conversations, unread }).toMatchObject({ conversations: [{ turns, rating: 'bad' }], unread: [] });
  }
});

test('lines that cannot be read are counted, and only the first are named', async () => {
  const text = [
    '{"question": "One"}',
    '{"other": 1}',
    ...Array(2000).fill('{"question": "cut'),
    '{"question": "Two"}',
  ].join('\n');
  const { openings, unread } = await read('log.jsonl', text);
  expect(openings.map(({ question }) => question)).toEqual(['One', 'Two']);
  expect(unread).toEqual([
    'log.jsonl: 2001 lines could not be read: lines 2, 3, 4, 5, 6 and 1996 more. The first holds no question or message.',
  ]);
});

test('a CRLF that two chunks share ends one line', async () => {
  const line = (length) => JSON.stringify({ question: 'x'.repeat(length - 15) });
  const { unread } = await read('log.jsonl', `${line(2 ** 18 - 1)}\r\n{"question": NaN}\r\n`);
  expect(unread).toEqual(['log.jsonl: 1 line could not be read: line 2. It is not valid JSON.']);
});

const TWO_CHATS = 'a,user,Where?\na,bot,Here.\nb,customer,When?\nb,assistant,Now.';
const WITH_RESULTS = [
  { question: 'Where?', answer: 'Here.', results: [{ text: 'A chunk' }] },
  { message: 'When?', reply: 'Now.', items: [] },
];

test.each([
  ['log.csv', `session_id,role,content\n${TWO_CHATS}`],
  ['log.csv', `Conversation ID,Role,Message\n${TWO_CHATS}`],
  ['log.csv', `THREADID,SENDER,CONTENT\n${TWO_CHATS}`],
  ['log.csv', 'question,answer,role\nWhere?,Here.,customer\nWhen?,Now.,admin'],
  ['log.csv', 'Chat export\n\nFrage,Die Antwort\nWhere?,Here.\nWhen?,Now.', ['Frage=input', 'Die Antwort=answer']],
  ['log.jsonl', toLines(WITH_RESULTS)],
])('%s with %j holds two conversations', async (file, text, map) => {
  expect(await read(file, text, { map })).toMatchObject({
    conversations: [{ turns: [{ input: 'Where?', answer: 'Here.' }] }, { turns: [{ input: 'When?', answer: 'Now.' }] }],
    unread: [],
  });
});

test.each([
  ['12/02/2026', '01/03/2026', 'oldest'],
  ['02/03/2026', '13/03/2026', 'oldest'],
  ['12.02.2026 23:59', '01.03.2026 00:01', 'oldest'],
  ['12. 2. 2026', '1. 3. 2026', 'oldest'],
  ['02/12/26', '03/01/26', 'oldest'],
  ['02/03/2026', '13/03/2026', 'newest'],
  ['28/02/2026', '01/03/2026', 'newest'],
  ['02/28/2026', '03/01/2026', 'newest'],
  ['2/3/2026 9:00 AM', '2/3/2026 1:00 PM', 'newest'],
  ['2026-02-12 10:00', '2026-03-01 09:00', 'newest'],
  ['12 Feb 2026 10:00', '1 Mar 2026 09:00', 'newest'],
])('a sheet with turns on %s and %s, the %s first, keeps them in order', async (earlier, later, first) => {
  const turns = [`a,${earlier},user,Where?\na,${earlier},bot,Here.`, `a,${later},user,When?\na,${later},bot,Now.`];
  const sheet = ['session_id,date,role,content', ...(first === 'oldest' ? turns : turns.toReversed())].join('\n');
  expect(await read('log.csv', sheet)).toMatchObject({
    openings: [{ question: 'Where?\nWhen?' }],
    conversations: [{ turns: [{ answer: 'Here.' }, { answer: 'Now.' }] }],
  });
});

test('a request that repeats a question with other spacing adds no turn', async () => {
  const [, file, text] = EXPORTS.find(([name]) => name.startsWith('logged requests'));
  const { conversations } = await read(file, text.replace(FIRST, `${FIRST}\\n`));
  expect(conversations[0].turns.map(({ answer }) => answer)).toEqual([SHIPPED, SOON]);
});

test('ratings that are all 1 are named as unclear', async () => {
  expect((await read('log.csv', 'question,csat\nWhere?,1')).aboutRatings).toContain('A 1 counts as good');
});

test('rows above the header are reported', async () => {
  const { unread } = await read('log.csv', 'Why?,Because.\nquestion,answer\nWhere?,Here.');
  expect(unread).toEqual([expect.stringContaining('The header is on line 2')]);
});

test.each([['question;rating\nWhere?;1,5\nWhen?;4,5'], ['Input,User Feedback\nWhere?,[0]\nWhen?,[1]']])(
  'the ratings in %j are read',
  async (text) => {
    expect((await read('log.csv', text)).openings.map(({ rating }) => rating)).toEqual(['bad', 'good']);
  },
);

test.each(['maria.keller@mail.example', '4111 1111 1111 1111'])('an opening is not cut inside %s', async (value) => {
  const start = 'Help me. '.repeat(43);
  const { openings } = await read('log.jsonl', JSON.stringify({ question: `${start}${value} is mine` }));
  expect(openings[0].question).toBe(start.slice(0, -2));
});

test('--map names the columns, --where filters and --rating names the score', async () => {
  const rows = ['web', 'app', 'web'].map((channel, index) => ({
    frage: { text: `Nr ${index}` },
    metadata: { channel },
    stars: 1 + 2 * index,
  }));
  const request = { map: ['frage.text=input'], where: ['channel=WEB'] };
  expect((await read('l.jsonl', toLines(rows), request)).aboutRatings).toContain('--rating: stars');
  const { openings } = await read('l.jsonl', toLines(rows), { ...request, rating: 'stars' });
  expect(openings).toMatchObject([
    { question: 'Nr 0', rating: 'bad' },
    { question: 'Nr 2', rating: 'good' },
  ]);
});

test.each([
  ['{"frage": "Wo?"}', {}, /--map COLUMN=input. Its keys are: frage/],
  ['{"question": "Where?"}', { where: ['channel=web'] }, /None of the 1 conversation has channel=web/],
  ['{"question": "Where?", "stars": 1}', { rating: 'strs' }, /no score named "strs". It has: stars/],
  ['{"question": "Where?"}', { map: ['a=imput'] }, /Did you mean input/],
  ['{"role": "Kunde", "content": "Wo?"}', {}, /a role that is not known/],
  [Buffer.from('{"question": "café"}\n', 'latin1'), {}, /not UTF-8/],
])('%s with %j is refused', (text, request, message) =>
  expect(read('log.jsonl', text, request)).rejects.toThrow(message),
);

test('a log past the limit is refused unread', async () => {
  const cwd = scratchFolder({ 'log.jsonl': '' });
  truncateSync(join(cwd, 'log.jsonl'), 1001 * 2 ** 20);
  await expect(openLog({ files: ['log.jsonl'], cwd })).rejects.toThrow('limit of 1000 MB');
});

test('an export with any value in any place is read or refused, and never crashes', async () => {
  const records = EXPORTS.filter(([, file]) => file !== 'log.csv').map(([, file, text]) =>
    file === 'log.json' ? JSON.parse(text) : text.split('\n').map((line) => JSON.parse(line)),
  );
  const damage = async (record, place, value) => {
    let count = 0;
    const text = JSON.stringify(record, (key, own) => (key && count++ === place ? value : own));
    await read('log.json', text).catch((error) => expect(error).toBeInstanceOf(InvalidInput));
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...records), fc.nat(60), fc.jsonValue({ maxDepth: 2 }), damage), {
    seed: 24,
    numRuns: Number(process.env.FUZZ ?? 150),
  });
});

const redact = (input, answer, names = []) =>
  new StandIns(['own-secret-value']).redact({ turns: [{ input, answer, calls: [] }], names }).turns[0];

test.each([
  ['Mail nadia.h+shop@mail.example.org.', 'Mail person1@example.com.'],
  ['Call +966 50 123 4567 now', 'Call +555 55 555 0101 now'],
  ['جوالي ٠٥٠١٢٣٤٥٦٧', 'جوالي ٥٥٥٥٥٥٠١٠١'],
  ['It is 4111 1111 1111 1111.', 'It is 0000 0000 0000 0001.'],
  ['Pay DE89 3704 0044 0532 0130 00 now', 'Pay DE00 0000 0000 0000 0000 01 now'],
  [`Use sk-proj-${'a1'.repeat(12)} or own-secret-value`, `Use sk-${'x'.repeat(29)} or ***`],
  ['My name is Nadia Haddad', 'My name is Alex Doe'],
])('%s gets a stand-in of the same shape', (text, replaced) => expect(redact(text).input).toBe(replaced));

test.each([
  'Order 1234-5678 of 2026-05-01 cost $1,299.00',
  'Wait 3-5 days, from 09:30 to 17:00',
  'Version 10.15.7, ticket #12345678',
])('%s is left as it is', (text) => expect(redact(text).input).toBe(text));

test("in a tool's data, the key tells what a value is", () => {
  const result = { phone: '4155551234', mobileNumber: 4155559876, card_cvv: '737', password: 'Summer2024!' };
  const harmless = { hotel_id: 4155550000, mobile: true, phone_model: 'X1' };
  const calls = [{ name: 'find', args: harmless, result: [result] }];
  expect(new StandIns([]).redact({ turns: [{ input: 'Hi', calls }], names: [] }).turns[0].calls).toEqual([
    {
      name: 'find',
      args: harmless,
      result: [{ phone: '5555550101', mobileNumber: '5555550102', card_cvv: 'xxx', password: 'xxxxxxxxxxx' }],
    },
  ]);
});

test('a value keeps its stand-in through a conversation, and two values get two', () => {
  const turn = redact('Nadia here: a@shop.example, not b@shop.example', 'Thanks Nadia, I wrote to A@shop.example', [
    'Nadia Haddad',
  ]);
  expect(turn).toMatchObject({
    input: 'Alex here: person1@example.com, not person2@example.com',
    answer: 'Thanks Alex, I wrote to person1@example.com',
  });
});

test.each([
  [{ password: 'sunshine' }, { password: 'xxxxxxxx' }],
  [{ newPassword2: 'blue-sky 42' }, { newPassword2: 'xxxxxxxxxxx' }],
  [{ phone1: '4155551234' }, { phone1: '5555550101' }],
  [{ phones: ['4155551234'] }, { phones: ['5555550101'] }],
  [{ mobile: { number: '4155551234', kind: 'work' } }, { mobile: { number: '5555550101', kind: 'work' } }],
  [
    { password_changed: 'yesterday', has_password: true, tokens: 12 },
    { password_changed: 'yesterday', has_password: true, tokens: 12 },
  ],
])("a tool's result %j becomes %j", (result, redacted) => {
  const turns = [{ input: 'Hi', calls: [{ name: 'find', args: {}, result }] }];
  expect(new StandIns([]).redact({ turns, names: [] }).turns[0].calls[0].result).toEqual(redacted);
});
