import { fuzzClientFrames } from './client-frames';
import { fuzzPeerMessages } from './peer-messages';
import { fuzzLog, fuzzSnapshot } from './stored-files';
import { fuzzZooCfg } from './zoo-cfg';
import { fuzzImporter } from './zookeeper-files';

export const PARSERS = {
  client: fuzzClientFrames,
  peer: fuzzPeerMessages,
  log: fuzzLog,
  snapshot: fuzzSnapshot,
  importer: fuzzImporter,
  'zoo.cfg': fuzzZooCfg,
};
