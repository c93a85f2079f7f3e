import { beforeEach } from 'vitest';
import { resetClock } from './clock.js';

beforeEach(resetClock);
