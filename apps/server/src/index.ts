import type { BackendSettings } from '@pagemill/use-cases';

export { DEFAULT_SERVER_PORT, runServer } from './run.js';

/** Only this command and `/mcp` load the MCP SDK. */
export async function runMcp(settings: BackendSettings, onProblem: (message: string) => void): Promise<void> {
  return (await import('./mcp/stdio.js')).runMcp(settings, onProblem);
}
