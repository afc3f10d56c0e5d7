export { diffKeys, type KeyDifference } from './compare';
export { type ConfigFile, contextsOfFiles, type KnownNames, parseFiles, type ParsedFiles } from './file-names';
export { type Format, formatOf, FORMATS } from './format';
export { LIMITS } from './limits';
export { type ParsedConfig, parseConfig, parseKeys, type ParseOptions, stringifyConfig } from './parse';
export type { ConfigDocument } from './profiles';
export { ConfigTextError, type Problem } from './source';
