import { Injectable } from '@nestjs/common';
import type { NodeData, WriteOp } from '@quorate/client';
import type { SchemaProblem } from '@quorate/contract';
import {
  contextName,
  editOf,
  layersOf,
  nestLayers,
  SHARED_APP,
  splitContext,
  withEdits,
  type ConfigLayer,
} from '@quorate/sdk';
import { ContextCache, headPath, NO_VERSION } from '../config/context-cache';
import { ApiProblem } from '../http/api-problem';
import type { PendingChange } from '../releases/change';
import { compileSchema, type Validator, type Violation } from './validator';

const MAX_PROBLEMS = 200;

/** The merged config of one app under one profile, or under none. */
interface Target {
  context: string;
  layers: string[];
  validate: Validator;
  /** The app has a context of just this name, and none more specific. Any other may never be run, so may lack keys. */
  mustBeComplete: boolean;
}

/** Checks merged config against each app's JSON Schema, as the cache has them now. */
@Injectable()
export class SchemaChecker {
  private readonly validators = new WeakMap<NodeData, Validator>();

  constructor(private readonly cache: ContextCache) {}

  /** Where an app's published config breaks its schema. */
  problemsOf(app: string): SchemaProblem[] {
    return this.targets([])
      .filter(({ context }) => splitContext(context).app === app)
      .flatMap((target) => this.violations(target).map((violation) => problemOf(target, violation, false)))
      .slice(0, MAX_PROBLEMS);
  }

  /** An old problem blocks only a change that touches its key, so that no app's fault holds up a fix or a shared change. */
  problemsAfter(pending: PendingChange[]): SchemaProblem[] {
    const targets = this.reachedBy(pending);
    if (targets.length === 0) return [];
    const after = new Map(
      pending.map(({ context, base, changes }) => [context, withEdits(base.stored, changes.map(editOf))]),
    );
    const problems = targets.flatMap((target) => {
      const violations = this.violations(target, after);
      if (violations.length === 0) return [];
      const reaching = pending.filter(({ context }) => target.layers.includes(context));
      const isNew = reaching.some(({ context, base }) => context === target.context && !base.exists);
      const old = new Set(isNew ? [] : this.violations(target).map(signatureOf));
      const touched = new Set(reaching.flatMap(({ changes }) => changes.map(({ key }) => key)));
      const blocks = (violation: Violation): boolean => touched.has(violation.key) || !old.has(signatureOf(violation));
      return violations.map((violation) => problemOf(target, violation, blocks(violation)));
    });
    return problems.sort((first, second) => Number(second.blocking) - Number(first.blocking)).slice(0, MAX_PROBLEMS);
  }

  /** Refuses what breaks a schema. Otherwise gives the checks that keep the other layers as they were judged. */
  enforce(pending: PendingChange[]): WriteOp[] {
    const blocking = this.problemsAfter(pending).filter((problem) => problem.blocking);
    if (blocking.length > 0) {
      const errors = blocking.map(({ context, key, message }) => ({
        field: key ? `${context}: ${key}` : context,
        message,
      }));
      const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : '';
      const detail = `Nothing was published, because the result would break a schema. In ${errors[0].field} ${errors[0].message}${more}.`;
      throw new ApiProblem('schema-violation', detail, { errors });
    }
    return [...new Set(this.reachedBy(pending).flatMap(({ layers }) => layers))]
      .filter((layer) => !pending.some(({ context }) => context === layer))
      .map((layer) => this.cache.view(layer))
      .filter(({ headVersion }) => headVersion !== NO_VERSION)
      .map(({ name, headVersion }) => ({ type: 'check', path: headPath(name), version: headVersion }));
  }

  private reachedBy(pending: PendingChange[]): Target[] {
    return this.targets(pending).filter(({ layers }) => pending.some(({ context }) => layers.includes(context)));
  }

  private targets(pending: PendingChange[]): Target[] {
    const schemas = this.cache.schemas();
    if (schemas.size === 0) return [];
    const contexts = new Set(this.cache.readable().flatMap(({ name, exists }) => (exists ? [name] : [])));
    for (const { context, deletes } of pending) contexts[deletes ? 'delete' : 'add'](context);
    const profilesByApp = new Map<string, string[]>();
    for (const { app, profile } of Array.from(contexts, splitContext)) {
      if (profile !== null) profilesByApp.getOrInsert(app, []).push(profile);
    }
    return [...schemas].flatMap(([app, node]) => {
      const own = profilesByApp.get(app) ?? [];
      return [...new Set([null, ...own, ...(profilesByApp.get(SHARED_APP) ?? [])])].map((profile) => ({
        context: contextName(app, profile),
        layers: layersOf(app, profile),
        validate: this.validatorOf(node),
        mustBeComplete: contexts.has(contextName(app, profile)) && (profile !== null || own.length === 0),
      }));
    });
  }

  private violations({ layers, validate, mustBeComplete }: Target, changed?: Map<string, ConfigLayer>): Violation[] {
    const merged = nestLayers(layers.map((name) => changed?.get(name) ?? this.cache.view(name).stored));
    return validate(merged).filter(({ isMissingKey }) => mustBeComplete || !isMissingKey);
  }

  private validatorOf(node: NodeData): Validator {
    const validator =
      this.validators.get(node) ?? compileSchema(JSON.parse(node.data.toString()) as Record<string, unknown>);
    this.validators.set(node, validator);
    return validator;
  }
}

function signatureOf({ key, message }: Violation): string {
  return JSON.stringify([key, message]);
}

function problemOf({ context }: Target, { key, message }: Violation, blocking: boolean): SchemaProblem {
  return { context, key, message, blocking };
}
