export { connectQueue, type FleetQueue } from './connect.js';
export { QueueError } from './errors.js';
export { createMemoryQueue } from './memory/queue.js';
export type * from './port.js';
export type * from './schedules/port.js';
export { transientInboxName } from './transient-inbox.js';
