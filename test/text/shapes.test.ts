import { expect, test } from 'vitest';
import { listCredentials } from '../../src/text/credentials.js';
import { createMask, maskDeep, Secrets } from '../../src/text/secrets.js';

const mask = createMask([]);
// Keys are put together here, so that no scanner takes this file for a leak.
const tail = (length) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(4).slice(0, length);

test.each([
  ...['sk-', 'sk-proj-', 'sk-ant-api03-', 'gsk_', 'hf_', 'ghp_', 'ghs_', 'github_pat_', 'glpat-', 'AIza', 'npm_'],
  ...['xoxb-1', 'sk_live_', 'whsec_', 'lsv2_pt_', `eyJ${tail(12)}.eyJ${tail(20)}.`],
])('a key that starts with %s is masked without being known', (prefix) => {
  const key = prefix + tail(40);
  expect(mask(`Incorrect key: "${key}".\\n${key}`)).toBe('Incorrect key: "***".\\n***');
});

test.each([
  [`AKIA${'Q7'.repeat(8)} was refused`, '*** was refused'],
  ['postgres://app:hunter2@db:5432/shop', 'postgres://app:***@db:5432/shop'],
  ['redis://:p@ss:w0rd@cache/0 is down', 'redis://:***@cache/0 is down'],
  ['"amqp:\\/\\/app:hunter2@queue"', '"amqp:\\/\\/app:***@queue"'],
  ['Server=db;Password=hunter2;Pooling=true', 'Server=db;Password=***;Pooling=true'],
  [`Authorization: Bearer ${tail(24)}`, 'Authorization: Bearer ***'],
  [`https://hooks.slack.com/services/T01/B02/${tail(24)}`, 'https://hooks.slack.com/services/***'],
  [
    `-----BEGIN ${'PRIVATE'} KEY-----\n${tail(64)}\n${tail(9)}\n-----END`,
    `-----BEGIN ${'PRIVATE'} KEY-----***-----END`,
  ],
  ['Card 4111 1111 1111 1111, 12/29', 'Card ***, 12/29'],
  ['Since 2024 5555-5555-5555-4444 and 2024 4111 1111 1111 1111 123', 'Since 2024 *** and 2024 *** 123'],
  ['3782 822463 10005 or 378282246310005.', '*** or ***.'],
  ['"a\\n4111111111111111"', '"a\\n***"'],
  ['بطاقتك ٤١١١ ١١١١ ١١١١ ١١١١', 'بطاقتك ***'],
  ['卡号６２００００００００００００05です', '卡号***です'],
])('%s is masked by its shape', (text, masked) => {
  expect(mask(text)).toBe(masked);
});

test.each([
  'Order 4111 1111 1111 1112 fails the checksum, and no network issues 1000000000000008.',
  'Times 1767225600000 and 20270101120004, score 0.4111111111111111, id a4111111111111111',
  'IBAN DE89 4111 1111 1111 1111 00, phone +4111111111111111, id 0a1b2c3d-4111-1111-1111-1111aaaaaaaa',
  'Use sk-your-key-here, ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx or Bearer YOUR_ACCESS_TOKEN_GOES_HERE.',
  `A task-${tail(30)} at https://shop.example:8443/a@b or https://shop.example:8443?to=a@b.example`,
  'Write postgres://user:password@host or postgres://user:${PASSWORD}@host, or mailto:a@b.example.',
])('ordinary text stays: %s', (text) => {
  expect(mask(text)).toBe(text);
});

test('spans are in order, and say which is a card', () => {
  expect(new Secrets(['hunter2']).find('4111111111111111 x://a:hunter2@b')).toEqual([
    { start: 0, end: 16, kind: 'card' },
    { start: 23, end: 30, kind: 'secret' },
  ]);
});

test('a card that a tool was given as a number is masked, and other numbers stay numbers', () => {
  expect(maskDeep({ card: 4111111111111111, at: 1767225600000000 }, mask)).toEqual({
    card: '***',
    at: 1767225600000000,
  });
});

test.each([
  [{ OPENAI_API_KEY: 'plainword' }, 'plainword'],
  [{ PGPASSWORD: 'swordfish' }, 'swordfish'],
  [{ SIGNING_KEY: 'k-81f2a9' }, 'k-81f2a9'],
  [{ DATABASE_URL: 'postgres://app:p%40ss-81f2@db/shop' }, 'p@ss-81f2'],
  [{ SENTRY_DSN: 'https://81f2a9c4@errors.example/1' }, '81f2a9c4'],
  [{ session: 's-81f2a9' }, 's-81f2a9'],
  [{ api_keys: ['first-key', 'second-key'] }, 'second-key'],
  [{ secrets: { db: 'swordfish' } }, 'swordfish'],
  [{ users: [{ login: { passphrase: 'correct horse battery' } }] }, 'correct horse battery'],
  [{ headers: { Authorization: 'Bearer t-81f2a9' } }, 't-81f2a9'],
  [{ password: 81726354 }, '81726354'],
])('%j holds the credential %s', (data, secret) => {
  expect(listCredentials(data)).toContain(secret);
});

test('ordinary variables and fields hold none', () => {
  const environment = {
    ...{
      PWD: '/home/Ada/My Shop',
      SSH_AUTH_SOCK: '/tmp/ssh-X1/agent.2',
      GOOGLE_APPLICATION_CREDENTIALS: '/etc/key.json',
    },
    ...{ POSTGRES_PASSWORD: 'postgres', DATABASE_URL: 'postgres://support:postgres@db/shop', MAX_TOKENS: '128000' },
    ...{
      PROJECT_KEY: 'support',
      AUTH_PROVIDER: 'azure-ad',
      TOKEN_URL: 'https://id.example/token',
      KEY_VAULT_NAME: 'kv-1',
    },
  };
  const fields = {
    session: { slot: 'Morning yoga', day: '2027-01-04', user: { name: 'Ada-Marie', id: 1234567 } },
    credentials: { username: 'ada-1815', email: 'ada@shop.example', token_type: 'Bearer' },
    order_id: 'A-10293847',
  };
  expect(listCredentials({ environment, fields })).toEqual([]);
});
