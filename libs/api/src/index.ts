export { createApp, errorBodyOf } from './app.js';
export { readBody, tooLarge } from './body.js';
export { corpusRoutes } from './corpus-routes.js';
export { ApiError, asApiError } from './errors.js';
export { openApiDocument } from './openapi.js';
export { callerSignal, check, MAX_BODY_BYTES, mount, type Route, route } from './route.js';
export { runRoutes } from './run-routes.js';
export * as shapes from './shapes.js';
