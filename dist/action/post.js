(await import('../lib/index.js')).startAction('post');
