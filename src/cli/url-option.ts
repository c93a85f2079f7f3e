import { InvalidInput } from '../input/problem.js';

/** Not an option parser, whose message would repeat an address that may hold a credential. */
export function wholeUrl(written: string): URL {
  if (/^\s*https?:\/\//i.test(written) && URL.canParse(written)) return new URL(written);
  throw new InvalidInput(
    '--url needs a whole address that starts with http:// or https://, such as http://localhost:3000.',
  );
}
