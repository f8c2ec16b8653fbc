import { useEffect, useState } from 'preact/hooks';
import type { Overview } from '../overview.js';

export type Connection = 'connecting' | 'live' | 'ended' | 'disconnected';

/** An overview is due each second, or every three while Redis or the store is silent. */
const SILENCE_MS = 6000;
const RETRY_MS = 2000;

/** The latest overview, which stays when the connection goes. */
export function useOverview(): { overview?: Overview; connection: Connection } {
  const [overview, setOverview] = useState<Overview>();
  const [connection, setConnection] = useState<Connection>('connecting');

  useEffect(() => {
    let events: EventSource;
    let timer: number;
    const after = (ms: number, action: () => void): void => {
      clearTimeout(timer);
      timer = window.setTimeout(action, ms);
    };
    // A browser gives up for good on a proxy's error page, and never notices silence, so we reconnect ourselves.
    const reconnect = (): void => {
      events.close();
      setConnection((was) => (was === 'ended' ? was : 'disconnected'));
      after(RETRY_MS, connect);
    };
    const connect = (): void => {
      events = new EventSource('api/events');
      events.onerror = reconnect;
      events.onmessage = ({ data }) => {
        const latest: Overview = JSON.parse(data);
        setOverview(latest);
        setConnection(latest.closed ? 'ended' : 'live');
        after(SILENCE_MS, reconnect);
      };
      after(SILENCE_MS, reconnect);
    };
    connect();
    return () => {
      clearTimeout(timer);
      events.close();
    };
  }, []);

  return { overview, connection };
}
