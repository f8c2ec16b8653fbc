// A thread cannot start from TypeScript. The build compiles the real file to this name; from source, this loads it.
import { register } from 'tsx/esm/api';

register();
const thread = await import('./transcribe.thread.ts');

export const { prepare } = thread;
export default thread.default;
