import { wholeUrl } from '../url-option.js';

/** A URL taken apart, so that a deployment can replace its origin and no credential reaches a file. */
export interface Address {
  origin: string;
  /** The path and the query, with a variable in place of each credential. */
  rest: string;
  hasLogin: boolean;
  /** What was taken out, and how to supply it. */
  notes: string[];
}

export const LOGIN_VARIABLE = 'AGENT_BASIC_AUTH';

const SECRET_NAME = /key|token|secret|pass|pwd|auth|sig|code|credential|jwt|session/i;
const SECRET_LOOKING = /^(?=.*\d)(?=.*[a-z]).{20,}$|^(sk|pk)[-_]/i;

export function readAddress(written: string): Address {
  const url = wholeUrl(written);
  const hasLogin = url.username !== '' || url.password !== '';
  const notes = hasLogin
    ? [`The URL's user name and password were not written down. Set ${LOGIN_VARIABLE} to USER:PASSWORD in Base64.`]
    : [];
  const query = url.search.replace(/([^?&=]+)=([^&]+)/g, (pair, name: string, value: string) => {
    if (!SECRET_NAME.test(name) && !SECRET_LOOKING.test(value)) return pair;
    const variable = `AGENT_${name.toUpperCase().replace(/[^A-Z0-9]+/g, '_')}`;
    notes.push(`The URL's "${name}" looks like a credential and was not written down. Set ${variable} to it.`);
    return `${name}=\${${variable}}`;
  });
  return { origin: url.origin, rest: (url.pathname === '/' ? '' : url.pathname) + query, hasLogin, notes };
}
