export { Batch } from './batch';
export { History, type StateMachine } from './history';
export { Member } from './member';
export type { Peer } from './membership';
export * from './ports';
