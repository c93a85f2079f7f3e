#!/usr/bin/env node
(await import('../lib/index.js')).startCli();
