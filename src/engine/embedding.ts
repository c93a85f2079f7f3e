import { NO_CALLS } from '../budget/estimate.js';
import { type EmbeddingsSettings, findEmbeddings } from '../config/settings/models.js';
import type { Settings } from '../config/settings/settings.js';
import { Fault } from '../core/errors.js';
import { compareByMeaning, compareByWords, type Likeness } from '../logs/likeness.js';
import { connectEmbeddings, splitIntoBatches } from '../models/embeddings.js';
import type { Session } from './session.js';

/** For the estimate. */
export function countEmbeddingCalls(texts: string[], settings: Settings): number {
  const embeddings = findEmbeddings(settings);
  return embeddings ? splitIntoBatches(texts, embeddings).length : 0;
}

/** By meaning where the settings name a model, and else by words. Undefined when the session has stopped. */
export async function compareTexts(
  texts: string[],
  settings: Settings,
  session: Session,
): Promise<Likeness | undefined> {
  const embeddings = findEmbeddings(settings);
  if (!embeddings) return compareByWords(texts);
  const vectors = await embedTexts(texts, embeddings, session);
  return vectors && compareByMeaning(vectors);
}

/** A vector for each text, bought in a session that has started. Undefined when it has stopped, and `stop` says why. */
async function embedTexts(
  texts: string[],
  settings: EmbeddingsSettings,
  session: Session,
): Promise<number[][] | undefined> {
  const { loop, prices, redaction } = session;
  const embed = await connectEmbeddings(settings, session.host);
  const jobs = splitIntoBatches(texts, settings).map((batch) => ({ batch, vectors: [] as number[][] }));
  await loop.forEach(jobs, (job) =>
    loop.pay({ calls: { ...NO_CALLS, embedding: 1 }, prices }, async ({ meters }) => {
      try {
        job.vectors = await embed(job.batch.map(redaction.mask), { meter: meters.embedding, signal: loop.signal });
      } catch (fault) {
        if (!(fault instanceof Fault)) throw fault;
        // Vectors for only some of the texts are of no use.
        loop.stopOnFatalFault(fault);
        loop.halt({ cause: 'stopped', text: redaction.fault(fault) });
      }
    }),
  );
  const vectors = jobs.flatMap((job) => job.vectors);
  return vectors.length === texts.length ? vectors : undefined;
}
