import type * as z from 'zod/mini';
import { isObject } from '../../core/json.js';
import {
  defaulted,
  described,
  type KeyFault,
  type Keys,
  names,
  optional,
  ownKeys,
  section,
  valueAt,
} from '../../schema/collections.js';
import { amount, duration, Refusal, textThat, trimmedText } from '../../schema/values.js';
import { headers, headerValue, url } from './values.js';

const price = section(
  {
    per_call: optional(amount, 'The cost of one call.'),
    per_million_input: optional(amount, 'The cost of a million input tokens.'),
    per_million_output: optional(amount, 'The cost of a million output tokens.'),
  },
  { shorthand: 'per_call', check: priceRules },
);

const slug = textThat((typed) =>
  /^[\w-]+$/.test(typed.trim()) ? typed.trim() : new Refusal('must be one word of letters, digits and hyphens.'),
);

const oauth = section({
  token_url: described(url, 'Where tokens are issued, by the client credentials grant.'),
  client_id: described(trimmedText, "The client's id."),
  client_secret: described(trimmedText, "The client's secret, from a variable such as ${CLIENT_SECRET}."),
  scope: optional(names, 'The scopes to ask for.'),
  audience: optional(trimmedText, 'The API that the token is for, where the server asks for that.'),
});

const tokenCommand = section(
  {
    run: described(trimmedText, 'A shell command that prints a token, alone or in JSON.'),
    header: defaulted(slug, 'Authorization', 'The header that carries it as a bearer token.'),
  },
  { shorthand: 'run' },
);

const aws = section(
  {
    service: described(slug, 'The name to sign for, such as bedrock, bedrock-agentcore, execute-api or lambda.'),
    region: optional(slug, 'By default AWS_REGION, or AWS_DEFAULT_REGION.'),
  },
  { shorthand: 'service' },
);

const clientCertificate = section({
  cert: described(trimmedText, 'The certificate: a PEM file relative to the settings, or its text.'),
  key: described(trimmedText, 'Its private key: a PEM file, or its text from a variable.'),
  passphrase: optional(trimmedText, 'For an encrypted key, from a variable.'),
  ca: optional(trimmedText, "The private authority that signed the server's certificate, in place of the public ones."),
});

const signInKeys = {
  api_key: optional(headerValue, 'The key, from a variable such as ${API_KEY}.'),
  oauth: optional(oauth, 'Signs in with OAuth, and sends the token as a bearer token.'),
  token_command: optional(tokenCommand, 'A command that prints a bearer token. It is run again before that expires.'),
  aws: optional(aws, 'Signs each request with AWS Signature Version 4, from the usual AWS variables.'),
  client_certificate: optional(clientCertificate, 'For mutual TLS.'),
};

export const SIGN_IN_KEYS = Object.keys(signInKeys) as (keyof typeof signInKeys)[];

/** What the agent, the judge, the simulator and embeddings have in common. */
export const connectionKeys = {
  ...signInKeys,
  headers: defaulted(headers, {}, 'Headers for every request.'),
  body: optional(ownKeys, 'On http the request; on other protocols, extra request fields.'),
  timeout: defaulted(duration({ least: 1 }), '60s', 'How long one reply may take.'),
  price: optional(price, 'What a call costs, in credits.unit.'),
};

export type ConnectionSettings = z.output<z.ZodMiniObject<typeof connectionKeys, z.core.$strip>>;
export type SignInSettings = Pick<ConnectionSettings, keyof typeof signInKeys>;
export type Price = z.output<typeof price>;

/** Settings without what signs in, which may change while answers and ratings stay comparable. */
export function omitSignIn<Settings extends SignInSettings>(settings: Settings): Omit<Settings, keyof SignInSettings> {
  const kept = { ...settings };
  for (const key of SIGN_IN_KEYS) delete kept[key];
  return kept;
}

/** Two keys of the section `name` that would fill the same header. */
export function findSignInFaults(name: string, keys: Keys): KeyFault[] {
  const header = String(valueAt(keys.token_command, 'header') ?? 'Authorization');
  const isAuthorization = /^authorization$/i.test(header);
  const [first, second] = ['oauth', ...(isAuthorization ? ['token_command'] : []), 'aws', 'api_key'].filter(
    (key) => key in keys,
  );
  const isWritten = (wanted: string): boolean =>
    isObject(keys.headers) && Object.keys(keys.headers).some((one) => one.toLowerCase() === wanted.toLowerCase());
  const refuse = (key: string, other: string): KeyFault[] => [
    { path: [key], message: `${name}.${key} and ${other} both sign in. Keep one of the two.` },
  ];
  if (first && second) return refuse(first, `${name}.${second}`);
  if (first && first !== 'api_key' && isWritten('authorization')) return refuse(first, 'the Authorization header');
  return 'token_command' in keys && isWritten(header) ? refuse('token_command', `the ${header} header`) : [];
}

function priceRules(keys: Keys): KeyFault[] {
  if ('per_million_input' in keys === 'per_million_output' in keys) return [];
  return [
    { message: 'A price by tokens needs both per_million_input and per_million_output. Write 0 for a free one.' },
  ];
}
