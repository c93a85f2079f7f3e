/** The same as in package.json, which the bundle does not read. */
export const VERSION = '0.1.0';
