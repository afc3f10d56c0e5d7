// The scripts of package.json begin with this, so that a fresh clone needs one command.
import { ensureInstalled } from './dependencies.mjs';

ensureInstalled();
