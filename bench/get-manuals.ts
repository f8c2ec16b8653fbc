/** Downloads and unpacks the manuals that are missing, without installing them. It needs Debian 12's `apt-get`. */
import { unpackDebianPackage } from './debian.js';
import { heldOutManuals, manualsFolder, tuningManuals } from './manuals.js';

for (const { debianPackage } of [...tuningManuals, ...heldOutManuals])
  unpackDebianPackage(debianPackage, manualsFolder);
console.log(`The manuals are in ${manualsFolder}`);
