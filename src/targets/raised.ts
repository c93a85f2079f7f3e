import { Fault } from '../core/errors.js';
import type { Service } from '../io/http/client.js';
import { toHttpFault } from '../io/http/failures.js';
import { classifyError } from '../io/http/meaning.js';

/** A function that stands in for a server, in the words of its faults. */
export const describeFunction = (service: Service): Service => ({
  ...service,
  urlSetting: `${service.setting}.run`,
  keySetting: `the key that ${service.setting}.run uses`,
});

/** An error of a provider's SDK means what its status would mean from a server, so a 429 is tried again. */
export function explainRaised(fault: unknown, service: Service): never {
  if (!(fault instanceof Fault)) throw fault;
  const { status, body = '', sent, traceback } = fault.details;
  const meant = status === undefined ? undefined : toHttpFault(service, { status, body, headers: {} });
  if (meant && (meant.kind !== 'bad_reply' || classifyError(body, status) === 'filtered'))
    throw Object.assign(meant, { details: { ...meant.details, traceback } });
  // The function may have paid its model before it failed.
  if (sent !== false) fault.details.billing ??= {};
  throw fault;
}
