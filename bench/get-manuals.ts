/** Downloads and unpacks the manuals that are missing, without installing them. It needs Debian 12's `apt-get`. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { heldOutManuals, manualsFolder, tuningManuals } from './manuals.js';

mkdirSync(manualsFolder, { recursive: true });
for (const { debianPackage } of [...tuningManuals, ...heldOutManuals]) {
  if (existsSync(join(manualsFolder, debianPackage))) continue;
  execFileSync('apt-get', ['download', debianPackage], { cwd: manualsFolder, stdio: 'inherit' });
  for (const archive of readdirSync(manualsFolder).filter((name) => name.startsWith(`${debianPackage}_`))) {
    execFileSync('dpkg', ['-x', archive, debianPackage], { cwd: manualsFolder, stdio: 'inherit' });
    rmSync(join(manualsFolder, archive));
  }
}
console.log(`The manuals are in ${manualsFolder}`);
