/** Whom a call is made to, and the words in which its faults name it. */
export interface Service {
  /** Starts a sentence: `The agent`. */
  name: string;
  /** Where its settings are: `agent`, `judge`, `credits.balance`. */
  setting: string;
  /** The setting that holds its key. */
  keySetting: string;
  /** The setting that holds `timeout`, where there is one. */
  timeoutSetting?: string;
  /** Milliseconds for all of one call. */
  timeout: number;
  url: string;
  /** Any of these may be a credential, so they go only to the origin of `url`. */
  headers: Record<string, string>;
}
