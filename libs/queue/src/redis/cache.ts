import type { SharedCache } from '../port.js';
import type { Connection } from './connection.js';

export class RedisCache implements SharedCache {
  constructor(private readonly connection: Connection) {}

  async put(topic: string, key: string, value: unknown, ttlMs: number): Promise<void> {
    await this.connection.script('cache-put', [topic, key, JSON.stringify(value), ttlMs]);
  }

  async get<Value>(topic: string, key: string): Promise<Value | undefined> {
    const text = await this.connection.script<string | null>('cache-get', [topic, key]);
    return text === null ? undefined : JSON.parse(text);
  }

  async all<Value>(topic: string): Promise<Value[]> {
    return (await this.connection.script<string[]>('cache-all', [topic])).map((text) => JSON.parse(text));
  }

  async delete(topic: string, key: string): Promise<void> {
    await this.connection.script('cache-delete', [topic, key]);
  }
}
