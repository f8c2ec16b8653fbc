export { createApp, errorBodyOf } from './app.js';
export { corpusRoutes } from './corpus-routes.js';
export { ApiError, asApiError } from './errors.js';
export { openApiDocument } from './openapi.js';
export { check, limitBody, MAX_BODY_BYTES, mount, type Route, route, tooLarge } from './route.js';
export { runRoutes } from './run-routes.js';
export * as shapes from './shapes.js';
