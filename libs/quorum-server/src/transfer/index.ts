export { backUp, type BackupOptions } from './backup';
export { checkOutput, type Image, loadImage, saveImage, TransferError } from './image';
export { type Imported, type ImportOptions, importZooKeeper } from './import-zookeeper';
export { restore, type Restored, type RestoreOptions } from './restore';
