export {
  addDashboardFiles,
  addRemoteSinkRoutes,
  addSinkRoutes,
  type MonitorOptions,
  startMonitor,
} from './monitor/monitor.js';
export { DEFAULT_PORT, loggedEvents, runSink, type SinkSettings } from './run.js';
