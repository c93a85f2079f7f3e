/** A file that goes with a question. Its bytes are read when they are sent, and never stored. */
export interface Attachment {
  /** From the folder of the settings, with forward slashes. */
  path: string;
  media_type: string;
  bytes: number;
  hash: string;
}

/** An attachment on its way to a model. */
export interface SentFile {
  name: string;
  media_type: string;
  /** In base64. */
  data: string;
}

export const nameAttachment = ({ path }: Attachment): string => path.slice(path.lastIndexOf('/') + 1);
