import { policy } from '../policy.js';
import type { SharedCache } from '../port.js';
import { estimateBytes } from './estimate-bytes.js';

interface Topic {
  /** Oldest first. */
  entries: Map<string, { value: unknown; expiresAt: number; bytes: number }>;
  bytes: number;
}

export class MemoryCache implements SharedCache {
  private readonly topics = new Map<string, Topic>();

  async put(name: string, key: string, value: unknown, ttlMs: number): Promise<void> {
    const topic = this.topic(name);
    remove(topic, key);
    if (isOver(topic, 1)) {
      // A tenth goes at once, because finding a Map's first key gets slower with each one deleted before it.
      for (const oldest of topic.entries.keys()) {
        if (!isOver(topic, 0.9)) break;
        remove(topic, oldest);
      }
    }
    const bytes = estimateBytes(value);
    topic.entries.set(key, { value, expiresAt: Date.now() + ttlMs, bytes });
    topic.bytes += bytes;
  }

  async get<Value>(name: string, key: string): Promise<Value | undefined> {
    const entry = this.topic(name).entries.get(key);
    return entry && entry.expiresAt > Date.now() ? (entry.value as Value) : undefined;
  }

  async all<Value>(name: string): Promise<Value[]> {
    const topic = this.topic(name);
    const now = Date.now();
    for (const [key, entry] of topic.entries) if (entry.expiresAt <= now) remove(topic, key);
    return [...topic.entries.values()].map((entry) => entry.value as Value);
  }

  async delete(name: string, key: string): Promise<void> {
    remove(this.topic(name), key);
  }

  private topic(name: string): Topic {
    const topic = this.topics.get(name) ?? { entries: new Map(), bytes: 0 };
    this.topics.set(name, topic);
    return topic;
  }
}

function isOver(topic: Topic, share: number): boolean {
  return topic.entries.size >= policy.entriesPerTopic * share || topic.bytes >= policy.bytesPerTopic * share;
}

function remove(topic: Topic, key: string): void {
  topic.bytes -= topic.entries.get(key)?.bytes ?? 0;
  topic.entries.delete(key);
}
