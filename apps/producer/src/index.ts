export { runProducer } from './run.js';
