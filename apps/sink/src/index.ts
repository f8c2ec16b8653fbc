export { loggedEvents } from './logged-events.js';
export { addDashboardFiles } from './monitor/dashboard-files.js';
export { startMonitor } from './monitor/monitor.js';
export { addRemoteSinkRoutes, addSinkRoutes } from './monitor/sink-routes.js';
export { DEFAULT_PORT, runSink, type SinkSettings } from './run.js';
