(await import('../lib/index.js')).startAction('main');
