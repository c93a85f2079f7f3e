/** Secrets that can be told by their shape alone. Every pattern starts at a literal, and work is linear in the text. */

export interface Span {
  start: number;
  end: number;
  kind: 'secret' | 'card';
}

/** Keys that their issuers mark with a prefix. A prefix alone, or with a placeholder after it, is ordinary text. */
const PREFIXED = [
  /sk-(?:proj|svcacct|admin|ant|or|lf)-[\w-]{20,}/, // OpenAI, Anthropic, OpenRouter, Langfuse
  /sk-[A-Za-z\d]{20,}/, // OpenAI's older keys, DeepSeek, LiteLLM
  /(?:gsk_|xai-|pplx-|hf_|r8_)[A-Za-z\d]{30,}/, // Groq, xAI, Perplexity, Hugging Face, Replicate
  /(?:lsv2_(?:pt|sk)_|pcsk_|nvapi-|tvly-)[\w-]{24,}/, // LangSmith, Pinecone, NVIDIA, Tavily
  /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}/,
  /gl(?:pat|ptt|rt|dt|cbt)-[\w-]{20,}/, // GitLab
  /(?:AKIA|ASIA)[A-Z\d]{16}\b|ABSK[A-Za-z\d+/]{60,}=*/, // AWS, Bedrock
  /AIza[\w-]{35,}|ya29\.[\w.-]{30,}|GOCSPX-[\w-]{24,}/, // Google
  /x(?:ox[abeprs]|app)-\d[\w-]{16,}/, // Slack
  /[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d+/]{24,}=*/, // Stripe
  /npm_[A-Za-z\d]{36,}|pypi-AgE[\w-]{50,}|dckr_pat_[\w-]{20,}/,
  /SG\.[\w-]{20,24}\.[\w-]{39,}/, // SendGrid
  /(?:shp(?:at|ca|pa|ss)_|dapi|do[opr]_v1_|sbp_)[a-f\d]{32,}/, // Shopify, Databricks, DigitalOcean, Supabase
  /(?:sb_secret_|hv[sb]\.|lin_api_|ntn_|glsa_|sntry[su]_)[\w-]{24,}/, // Supabase, Vault, Linear, Notion, Grafana, Sentry
  /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/, // A JSON Web Token
];

/** An escape such as `\n` or `%20` ends in a letter or a digit, and a key may follow it. */
const TOKEN = new RegExp(
  String.raw`(?:(?<![\w-])|(?<=\\[nrt]|%[\dA-F]{2}))(?:${PREFIXED.map(({ source }) => source).join('|')})`,
  'g',
);

/** The secret is the first group of each. It ends the match. */
const IN_CONTEXT = [
  // A URL's password runs to the last @ before the path, as parsers read it.
  /:\\?\/\\?\/[^\s:/?#"<>]{0,128}:([^\s/"<>]{1,256})(?=@[\w[])/g,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/([\w/]{20,})/g,
  /discord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/([\w-]{20,})/g,
  /(?:AccountKey|SharedAccessKey)=([A-Za-z\d+/]{20,}=*)/g,
  /(?:;Password|;Pwd|;PWD)=([^\s;"']+)/g,
  /\b[Bb]earer ((?=[\w.~+/-]{0,64}\d)[\w.~+/-]{20,}=*)/g,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:[\s\\rn]{0,16}[A-Za-z\d+/=]{16})(?:[A-Za-z\d+/=\\]|\r?\n[ \t]*)*)/g,
];

/** What a manual writes in place of a secret: `${PASSWORD}`, `[password]`, `xxxxxxxx`. A port is no password either. */
const PLACEHOLDER = /^(?:\$\{|[{[]|\*+$|pass(?:word)?$|\d+[?#])|x{12}/i;

/** Fourteen to nineteen digits of any script, in one run or grouped as cards print them. */
const CARD_LIKE =
  /\p{Nd}{4}(?:\p{Nd}{10,15}|([ \u00a0\u202f.\u2010-\u2013-])(?:\p{Nd}{6}\1\p{Nd}{4,5}|\p{Nd}{4}\1\p{Nd}{4}\1\p{Nd}{4}))/gu;
/** Part of something longer: a word, a decimal fraction, a UUID, a phone number or an IBAN. */
const BEFORE_OTHER_NUMBER = /(?:(?<!\\)[A-Za-z]|[\p{Nd}+]|\p{Nd}\.|[\da-f]{4}-|\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){0,4} )$/u;
const AFTER_OTHER_NUMBER = /^(?:[A-Za-z\p{Nd}]|-[\da-f]{4})/u;
/** The first digits and the lengths that the card networks issue. */
const ISSUED =
  /^(?:(?=4|5[0-8]|6|2[2-7]|35|8[12]|968|979)\d{16}|3[47]\d{13}|3(?:0[0-5]|[689]\d)\d{11}|(?:4\d|62)\d{17})$/;

/** Keys, passwords in addresses and card numbers, in no particular order. */
export function findShapes(text: string): Span[] {
  const spans = findCards(text);
  for (const pattern of [TOKEN, ...IN_CONTEXT]) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const secret = match[1] ?? match[0];
      const end = pattern.lastIndex;
      if (!PLACEHOLDER.test(secret)) spans.push({ start: end - secret.length, end, kind: 'secret' });
    }
  }
  return spans;
}

function findCards(text: string): Span[] {
  const spans: Span[] = [];
  CARD_LIKE.lastIndex = 0;
  for (let match = CARD_LIKE.exec(text); match; match = CARD_LIKE.exec(text)) {
    const [start, end] = [match.index, CARD_LIKE.lastIndex];
    const isCard =
      !AFTER_OTHER_NUMBER.test(text.slice(end, end + 5)) &&
      isCardNumber(match[0]) &&
      !BEFORE_OTHER_NUMBER.test(text.slice(Math.max(0, start - 26), start));
    if (isCard) spans.push({ start, end, kind: 'card' });
    // A card may start at the second group, as after a year.
    else if (match[1]) CARD_LIKE.lastIndex = start + match[0].indexOf(match[1]);
  }
  return spans;
}

const listDigits = (written: string): number[] => (written.match(/\p{Nd}/gu) ?? []).map(readDigit);

export function passesLuhn(written: string): boolean {
  const sum = listDigits(written)
    .toReversed()
    .reduce((total, digit, place) => total + (place % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)), 0);
  return sum % 10 === 0;
}

const isCardNumber = (written: string): boolean => passesLuhn(written) && ISSUED.test(listDigits(written).join(''));

/** Unicode keeps each script's digits in order from zero, in runs of ten. */
export function readDigit(digit: string): number {
  const code = digit.codePointAt(0) as number;
  if (code < 0x80) return Number(digit);
  let zero = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return (code - zero) % 10;
}
