export * from './host';
export { nodeClock } from './node-clock';
export { nodeDisk } from './node-disk';
export { nodeNetwork } from './node-network';
export { nodeRandom } from './node-random';
