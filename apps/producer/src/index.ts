export { type ProducerSettings, runProducer } from './run.js';
