import { asNumber, asObject, asObjects, asString, type JsonObject } from '../core/json.js';
import { type LogEntry, type LogFormat, toKey, toTime } from './entry.js';
import { createMessage, type LoggedMessage, toList } from './messages.js';

// A help desk records no tool calls, mixes people's replies with the bot's, and rates a conversation as a whole.

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' };

function stripMarkup(markup: string): string {
  return markup
    .replace(/<(br|\/p|\/div|\/li)\b[^<>]*>/gi, '\n')
    .replace(/<\/?[a-z][^<>]*>/gi, '')
    .replace(/&(?:#(x[\da-f]{1,5}|\d{1,6})|(\w{2,4}));/gi, (entity, code?: string, name = '') =>
      code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name] ?? entity),
    )
    .trim();
}

function toMessage(role: string, text: string, attachments: unknown): LoggedMessage[] {
  const hasMedia = toList(attachments).length > 0;
  return text || hasMedia ? [createMessage(role, text || undefined, hasMedia)] : [];
}

/** On a scale from 1 to 5. */
function rateStars(stars: unknown): string | undefined {
  const count = asNumber(stars) ?? 3;
  return count < 3 ? 'bad' : count > 3 ? 'good' : undefined;
}

const isBot = ({ type, from_ai_agent }: JsonObject): boolean => type === 'bot' || from_ai_agent === true;

const listPeople = (authors: JsonObject[]): string[] =>
  authors.filter((author) => !isBot(author)).map(({ name, display_name }) => asString(name ?? display_name));

const intercom: LogFormat = {
  name: 'Intercom',
  read(conversation) {
    if (!('conversation_parts' in conversation) && !('source' in conversation && conversation.type === 'conversation'))
      return undefined;
    const list = conversation.conversation_parts;
    const parts = [asObject(conversation.source), ...asObjects(asObject(list).conversation_parts ?? list)];
    const messages = parts.flatMap(({ part_type, author, body, attachments }) => {
      const isCustomer = /^(user|lead|contact)$/.test(asString(asObject(author).type));
      const role = isCustomer ? 'user' : isBot(asObject(author)) ? 'assistant' : 'staff';
      return /note/.test(asString(part_type)) ? [] : toMessage(role, stripMarkup(asString(body)), attachments);
    });
    const { rating, resolution_state } = asObject(conversation.ai_agent);
    const byState = { negative_feedback: 'bad', confirmed_resolution: 'good' }[asString(resolution_state)];
    const scores = {
      rating: rateStars(rating) ?? byState ?? rateStars(asObject(conversation.conversation_rating).rating),
    };
    const authors = parts.map(({ author }) => asObject(author));
    return [{ kind: 'request', conversation: toKey(conversation.id), messages, scores, names: listPeople(authors) }];
  },
};

const zendesk: LogFormat = {
  name: 'Zendesk',
  read(record) {
    const ticket = { ...record, ...asObject(record.ticket) };
    const events = asObjects(ticket.events ?? ticket.comments).filter((one) => 'author' in one || 'author_id' in one);
    if (events.length === 0 && !('satisfaction_rating' in ticket)) return undefined;
    const requester = asObject(ticket.requester);
    const messages = events.flatMap((event) => {
      const [author, content] = [asObject(event.author), asObject(event.content)];
      if ((event.public ?? asObject(event.metadata).public) === false) return [];
      const isCustomer = author.type
        ? /user$/.test(asString(author.type))
        : event.author_id === (ticket.requester_id ?? requester.id ?? events[0]?.author_id);
      // An account's export does not tell a bot's comments from a person's.
      const role = isCustomer ? 'user' : author.type === 'agent' ? 'staff' : 'assistant';
      const text = asString(content.text ?? event.plain_body ?? event.body).trim();
      return toMessage(role, text || stripMarkup(asString(content.body ?? event.html_body)), event.attachments);
    });
    const authors = [requester, ...events.map(({ author }) => asObject(author))];
    const entry: LogEntry = {
      kind: messages.length > 0 ? 'request' : 'detail',
      conversation: toKey(ticket.ticket_id ?? ticket.id),
      messages,
      scores: { rating: asObject(ticket.satisfaction_rating).score },
      names: listPeople(authors),
    };
    return [entry];
  },
};

/** The API sends the number, and a webhook the word. */
const MESSAGE_TYPES = ['incoming', 'outgoing', 'activity', 'template'];

const chatwoot: LogFormat = {
  name: 'Chatwoot',
  read(record) {
    const isMessage = (one: JsonObject): boolean => 'message_type' in one;
    const all = isMessage(record) ? [record] : asObjects(record.messages).filter(isMessage);
    if (all.length === 0) return undefined;
    return all.map((message): LogEntry => {
      const type = MESSAGE_TYPES[Number(message.message_type)] ?? message.message_type;
      const sender = asObject(message.sender);
      const isPerson = /^(user|contact)$/i.test(asString(sender.type));
      const role = type === 'incoming' ? 'user' : isPerson ? 'staff' : 'assistant';
      const isSaid = (type === 'incoming' || type === 'outgoing') && String(message.private) !== 'true';
      const survey = asObject(asObject(asObject(message.content_attributes).submitted_values).csat_survey_response);
      return {
        kind: 'message',
        conversation: toKey(message.conversation_id ?? asObject(message.conversation).id ?? record.id),
        time: toTime(message.created_at),
        messages: isSaid ? toMessage(role, asString(message.content).trim(), message.attachments) : [],
        scores: { rating: rateStars(survey.rating) },
        names: role === 'assistant' ? [] : [asString(sender.name)],
      };
    });
  },
};

export const HELP_DESK_FORMATS = [intercom, zendesk, chatwoot];
