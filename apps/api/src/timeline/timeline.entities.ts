import type { InstanceStatus, TimelineCause, TimelineKind } from '@quorate/contract';
import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';

@Entity('timeline')
export class TimelineEntity {
  @PrimaryGeneratedColumn() sequence!: number;
  @Column('text') id!: string;
  @Column('text', { name: 'tree_id' }) treeId!: string;
  /** In milliseconds since 1970, so that both databases can divide it into buckets. */
  @Column('bigint') time!: number;
  @Column('text') service!: string;
  @Column('text', { name: 'instance_id' }) instanceId!: string;
  @Column('text', { nullable: true }) endpoint!: string | null;
  @Column('text') kind!: TimelineKind;
  @Column('text', { name: 'from_status', nullable: true }) from!: InstanceStatus | null;
  @Column('text', { name: 'to_status', nullable: true }) to!: InstanceStatus | null;
  @Column('text') cause!: TimelineCause;
  @Column('text', { nullable: true }) reason!: string | null;
  /** What a search looks through, in lower case. */
  @Column('text', { select: false }) search!: string;
}

/** Each registered instance as its last event left it. That event itself may be past the retention limit. */
@Entity('timeline_state')
export class TimelineStateEntity {
  @PrimaryColumn('text') id!: string;
  @Column('text', { name: 'tree_id' }) treeId!: string;
  /** A Recorded, as JSON. */
  @Column('text') state!: string;
}
