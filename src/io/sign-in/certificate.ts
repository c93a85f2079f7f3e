import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createSecureContext, type SecureContext } from 'node:tls';
import type { SignInSettings } from '../../config/settings/connection.js';
import { InvalidInput } from '../../core/errors.js';
import type { Credential, Service } from '../http/client.js';
import type { SignInHost } from './sign-in.js';

/** Mutual TLS. No message quotes a setting, since a key that lost its first line would be taken for a path. */
export function useCertificate(
  settings: NonNullable<SignInSettings['client_certificate']>,
  service: Service,
  { place, learnSecret }: SignInHost,
): Credential {
  const setting = `${service.setting}.client_certificate`;
  if (!/^https:/i.test(service.url)) throw new InvalidInput(`${setting} needs an address that starts with https://.`);

  function readPem(key: 'cert' | 'key' | 'ca'): string | undefined {
    const written = settings[key];
    // A variable that holds only one line has its line breaks written as \n.
    if (written === undefined || written.includes('-----BEGIN ')) return written?.replaceAll('\\n', '\n');
    try {
      return readFileSync(resolve(place.cwd, written), 'utf8');
    } catch {
      throw new InvalidInput(
        `${setting}.${key} is neither PEM text nor a file that can be read from the settings' folder.`,
      );
    }
  }
  const options = { cert: readPem('cert'), key: readPem('key'), ca: readPem('ca'), passphrase: settings.passphrase };
  for (const line of options.key?.match(/[\w+/=]{16,}/g) ?? []) learnSecret(line);
  if (options.passphrase) learnSecret(options.passphrase);

  let tls: SecureContext;
  try {
    tls = createSecureContext(options);
  } catch (error) {
    const fix = 'cert and key must be PEM and belong together, and an encrypted key needs its passphrase.';
    throw new InvalidInput(`${setting} cannot be used (${(error as NodeJS.ErrnoException).code}). ${fix}`);
  }
  return { authorize: async (request) => ({ ...request, tls }) };
}
