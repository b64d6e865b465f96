/** Loaded into DSH with `--import`: shuts it down if the process that started it is killed. */
process.on('disconnect', () => process.emit('SIGTERM', 'SIGTERM') || process.exit(1))
process.channel?.unref()
