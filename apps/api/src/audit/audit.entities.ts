import type { AuditAction } from '@quorate/contract';
import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';

@Entity('audit')
export class AuditEntity {
  /** The order of arrival, which is the order of the outbox. */
  @PrimaryGeneratedColumn() sequence!: number;
  @Column('text') id!: string;
  /** One database may serve one ensemble after another, and each counts its revisions from 1. */
  @Column('text', { name: 'tree_id' }) treeId!: string;
  /** ISO 8601 in UTC, which sorts as text. */
  @Column('text') time!: string;
  @Column('text', { nullable: true }) actor!: string | null;
  @Column('text', { nullable: true }) token!: string | null;
  @Column('text', { name: 'client_address', nullable: true }) clientAddress!: string | null;
  @Column('text') action!: AuditAction;
  @Column('text') target!: string;
  /** What the target belongs to, which decides who may read the row. No app means the platform as a whole. */
  @Column('text', { nullable: true }) app!: string | null;
  @Column('text', { nullable: true }) profile!: string | null;
  @Column('integer', { nullable: true }) revision!: number | null;
  @Column('text', { nullable: true }) comment!: string | null;
  @Column('text') summary!: string;
  @Column('integer', { name: 'change_count' }) changeCount!: number;
  /** What a search looks through, in lower case: SQLite folds the case of ASCII alone. */
  @Column('text', { select: false }) search!: string;
}

/** Kept apart from {@link AuditEntity}, so that a search does not read through megabytes of values. */
@Entity('audit_changes')
export class AuditChangesEntity {
  @PrimaryColumn('text') id!: string;
  /** A KeyChange[], as JSON. */
  @Column('text') changes!: string;
  /** Those of them whose values are masked, whole and encrypted. */
  @Column('text', { nullable: true }) secrets!: string | null;
}

/** A context's values as of its last outside edit. It only spares replaying the context's history from the start. */
@Entity('config_checkpoint')
export class ConfigCheckpointEntity {
  @PrimaryColumn('text', { name: 'tree_id' }) treeId!: string;
  @PrimaryColumn('text') context!: string;
  @Column('integer') revision!: number;
  /** Encrypted. */
  @Column('text') snapshot!: string;
}
