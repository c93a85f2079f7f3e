import type { ProtocolName } from '../../config/settings/agent.js';
import type { Attachment, SentFile } from '../../core/attachment.js';
import type { JsonObject } from '../../core/json.js';

// A file is one more part of the user's message, in each protocol's own form.

const IMAGE = /^image\/(png|jpeg|gif|webp)$/;
const TEXT = /^(text\/|application\/json$)/;
const ANTHROPIC_IMAGE_BYTES = 5 * 2 ** 20;

const toDataUrl = ({ media_type, data }: SentFile): string => `data:${media_type};base64,${data}`;
const toText = ({ name, data }: SentFile): string => `${name}:\n${Buffer.from(data, 'base64')}`;
const findKind = ({ media_type }: SentFile): string | undefined => /^(image|audio|video)\//.exec(media_type)?.[1];

/** A model's API takes only some types. A framework is handed any. */
export function refuseForProtocol(protocol: ProtocolName, { media_type: type, bytes }: Attachment): string | undefined {
  if (protocol === 'anthropic' && IMAGE.test(type) && bytes > ANTHROPIC_IMAGE_BYTES)
    return 'anthropic takes no image of over 5 MB. Use a smaller one';
  const isAudio = protocol === 'openai-chat' && /^audio\/(wav|mpeg)$/.test(type);
  if (
    !/^(openai-|anthropic)/.test(protocol) ||
    isAudio ||
    IMAGE.test(type) ||
    TEXT.test(type) ||
    type === 'application/pdf'
  )
    return undefined;
  return `${protocol} cannot carry ${type}. Use PNG, JPEG, GIF, WebP, PDF${protocol === 'openai-chat' ? ', WAV, MP3' : ''} or text`;
}

/** Plain text where there is no file, since some servers take nothing else. */
export const withFiles = (
  text: string,
  files: SentFile[],
  toPart: (file: SentFile) => JsonObject,
  type = 'text',
): string | JsonObject[] => (files.length === 0 ? text : [...files.map(toPart), { type, text }]);

export function toChatPart(file: SentFile): JsonObject {
  const { name: filename, media_type, data } = file;
  if (IMAGE.test(media_type)) return { type: 'image_url', image_url: { url: toDataUrl(file) } };
  if (TEXT.test(media_type)) return { type: 'text', text: toText(file) };
  return findKind(file) === 'audio'
    ? { type: 'input_audio', input_audio: { data, format: media_type === 'audio/wav' ? 'wav' : 'mp3' } }
    : { type: 'file', file: { filename, file_data: toDataUrl(file) } };
}

export function toResponsesPart(file: SentFile): JsonObject {
  if (IMAGE.test(file.media_type)) return { type: 'input_image', image_url: toDataUrl(file), detail: 'auto' };
  if (TEXT.test(file.media_type)) return { type: 'input_text', text: toText(file) };
  return { type: 'input_file', filename: file.name, file_data: toDataUrl(file) };
}

export function toAnthropicPart(file: SentFile): JsonObject {
  const { name: title, media_type, data } = file;
  if (TEXT.test(media_type)) return { type: 'text', text: toText(file) };
  const source = { type: 'base64', media_type, data };
  return IMAGE.test(media_type) ? { type: 'image', source } : { type: 'document', title, source };
}

export const toAiSdkPart = (file: SentFile): JsonObject => ({
  type: 'file',
  mediaType: file.media_type,
  filename: file.name,
  url: toDataUrl(file),
});

export const toMastraPart = (file: SentFile): JsonObject => ({
  type: 'file',
  mediaType: file.media_type,
  filename: file.name,
  data: toDataUrl(file),
});

export const toAgUiPart = (file: SentFile): JsonObject => ({
  type: findKind(file) ?? 'document',
  source: { type: 'data', value: file.data, mimeType: file.media_type },
});

export const toA2aPart = ({ name, media_type, data }: SentFile, version: string): JsonObject =>
  version === '1.0'
    ? { raw: data, mediaType: media_type, filename: name }
    : { kind: 'file', file: { bytes: data, mimeType: media_type, name } };

/** Gemini's API refuses a `displayName`. */
export const toAdkPart = ({ media_type, data }: SentFile): JsonObject => ({
  inlineData: { mimeType: media_type, data },
});

/** LangChain's two languages spell their newest blocks differently, and both read these older ones. */
export function toLangChainPart(file: SentFile): JsonObject {
  const { name: filename, media_type: mime_type, data } = file;
  if (IMAGE.test(mime_type) || TEXT.test(mime_type)) return toChatPart(file);
  return {
    type: findKind(file) === 'audio' ? 'audio' : 'file',
    source_type: 'base64',
    mime_type,
    data,
    metadata: { filename },
  };
}
