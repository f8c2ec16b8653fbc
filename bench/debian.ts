import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/** Downloads a package and unpacks it into `folder/name` without installing it, unless that is done. */
export function unpackDebianPackage(name: string, folder: string): void {
  if (existsSync(join(folder, name))) return;
  mkdirSync(folder, { recursive: true });
  execFileSync('apt-get', ['download', name], { cwd: folder, stdio: 'inherit' });
  for (const archive of readdirSync(folder).filter((file) => file.startsWith(`${name}_`))) {
    execFileSync('dpkg', ['-x', archive, name], { cwd: folder, stdio: 'inherit' });
    rmSync(join(folder, archive));
  }
}
