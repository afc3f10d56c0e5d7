import { create, remove, setData, SYNC } from '../wire/build';
import { type Acl, type Change, type Mode, type NodeRead, OPEN_ACL, type Request } from '../wire/messages';
import type { Dice } from '../world/dice';

/** The registry's, so that whoever owns an ephemeral node can become suspect. */
export const ROOT = '/services';
/** Few enough that clients meet on them all the time. */
const PARENTS = [ROOT, `${ROOT}/a`, `${ROOT}/b`];
const NAMES = ['a', 'b', 'c'];
const MODES: Mode[] = [
  'persistent',
  'persistent',
  'ephemeral',
  'ephemeral',
  'persistentSequential',
  'ephemeralSequential',
  'container',
  'ttl',
];

/** Makes up requests. Every value that it writes is unique, so a write can be told by its data. */
export class RequestMaker {
  private valueCount = 0;
  private readonly kinds: { weight: number; make: () => Request }[];

  constructor(
    private readonly dice: Dice,
    private readonly name: string,
    private readonly maxValueBytes: number,
  ) {
    const several = <T>(make: () => T): T[] => Array.from({ length: dice.integer(1, 4) }, make);
    const kinds: [number, () => Request][] = [
      [10, () => this.change()],
      [2, () => ({ op: 'multi', steps: several(() => (dice.chance(0.2) ? this.check() : this.change())) })],
      [1, () => ({ op: 'setAcl', path: this.path(), acl: this.acl(), version: this.version() })],
      [1, () => SYNC],
      [8, () => this.read(['exists', 'getData', 'getChildren', 'getChildren2'], dice.chance(0.5))],
      [1, () => ({ op: 'getAcl', path: this.path() })],
      [1, () => ({ op: 'multiRead', steps: several(() => this.read(['getData', 'getChildren'], false)) })],
      [0.4, () => ({ op: 'addWatch', path: this.path(), recursive: dice.chance(0.5) })],
    ];
    // Each client has a mix of its own.
    this.kinds = kinds.map(([weight, make]) => ({ weight: weight * dice.between(0.3, 1.7), make }));
  }

  next(): Request {
    return this.dice.weighted(this.kinds).make();
  }

  private change(): Change {
    const { dice } = this;
    const roll = dice.fraction();
    if (roll < 0.4) return setData(this.path(), this.value(), this.version());
    if (roll < 0.6) return remove(this.childPath(), this.version());
    const mode = dice.pick(MODES);
    const ttlMs = mode === 'ttl' ? dice.integer(100, 3000) : 0;
    return { ...create(this.childPath(), this.value(), mode), acl: this.acl(), ttlMs, withStat: dice.chance(0.5) };
  }

  private check(): Change {
    return { op: 'check', path: this.path(), version: this.version() };
  }

  private read(ops: NodeRead['op'][], watch: boolean): NodeRead {
    return { op: this.dice.pick(ops), path: this.path(), watch };
  }

  private path(): string {
    return this.dice.chance(0.2) ? ROOT : this.childPath();
  }

  private childPath(): string {
    return `${this.dice.chance(0.5) ? ROOT : this.dice.pick(PARENTS)}/${this.dice.pick(NAMES)}`;
  }

  private version(): number {
    return this.dice.chance(0.8) ? -1 : this.dice.integer(0, 2);
  }

  private value(): string {
    const length = this.dice.chance(0.1) ? this.dice.integer(0, this.maxValueBytes) : 0;
    return `${this.name}#${++this.valueCount}`.padEnd(length, '.');
  }

  /** It allows everything, so that only its storage is put to the test. */
  private acl(): Acl {
    return this.dice.chance(0.7) ? OPEN_ACL : [...OPEN_ACL, `1:ip:192.0.2.${this.dice.integer(1, 5)}`];
  }
}
