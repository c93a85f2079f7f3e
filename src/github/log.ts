import * as core from '@actions/core';
import { plainText } from '../report/plain.js';

export const say = (text: string): void => core.info(plainText(text));

export const warn = (text: string): void => core.warning(plainText(text));
