export { addHealth, type Check, type Checked, probe, serveHealth } from './health.js';
export { type Address, FOR_MACHINES, type Listening, listen } from './http.js';
export { createLog, LOG_LEVELS, type Log, type LogLevel, logTrouble } from './log.js';
export { printable } from './printable.js';
export { abortOnSignal, limitStopTime, untilSignal } from './signals.js';
