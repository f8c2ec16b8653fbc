export { addDashboardFiles, addSinkRoutes, type MonitorOptions, startMonitor } from './monitor/monitor.js';
export { DEFAULT_PORT, loggedEvents, runSink, type SinkSettings } from './run.js';
