import { createSecureContext, type SecureContext } from 'node:tls';

let context: SecureContext | undefined;

/** Left to itself, Node builds a context for every connection. */
export function sharedSecureContext(): SecureContext {
  context ??= createSecureContext();
  return context;
}
