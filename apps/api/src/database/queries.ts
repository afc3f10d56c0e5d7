import type { ListQuery } from '@quorate/contract';
import type { DataSource, EntityTarget, ObjectLiteral, SelectQueryBuilder } from 'typeorm';
import { ApiProblem } from '../http/api-problem';
import type { Page } from '../http/paging';
import type { Database } from './database';

/** For `catch`: turns a failure of the database into a 503 that says what cannot be read, and what goes on. */
export function asOutage(what: string, meanwhile: string): (error: unknown) => never {
  return (error) => {
    if (error instanceof ApiProblem) throw error;
    const { message, code } = error as NodeJS.ErrnoException;
    throw new ApiProblem(
      'unavailable',
      `${what} cannot be read (${message || code}). Check the database. ${meanwhile}`,
    );
  };
}

/** Skips the rows that are there already. */
export async function insertMissing(
  source: DataSource,
  entity: EntityTarget<ObjectLiteral>,
  rows: ObjectLiteral[],
): Promise<void> {
  if (rows.length === 0) return;
  const insert = source.createQueryBuilder().insert().into(entity, Object.keys(rows[0]));
  await insert.values(rows).orIgnore().updateEntity(false).execute();
}

export function selecting<Rows extends SelectQueryBuilder<ObjectLiteral>>(rows: Rows, fields: string[]): Rows {
  rows.select([]);
  for (const field of fields) rows.addSelect(`${rows.alias}.${field}`, field);
  return rows;
}

/** For `LIKE … ESCAPE '!'` on a column in lower case. Undefined if there is nothing to search for. */
export function likePattern(q: string | undefined): string | undefined {
  const wanted = q?.trim().toLowerCase();
  return wanted ? `%${wanted.replace(/[!%_]/g, '!$&')}%` : undefined;
}

/** Searches, sorts and cuts a table that has a column `search`, in lower case. */
export async function pageOfRows<Row>(
  database: Database,
  rows: SelectQueryBuilder<ObjectLiteral>,
  fields: string[],
  { page, perPage, order, q }: ListQuery,
  sortFields: string[],
): Promise<Page<Row>> {
  const { alias } = rows;
  const pattern = likePattern(q);
  if (pattern) rows.andWhere(`${alias}.search LIKE :pattern ESCAPE '!'`, { pattern });
  const counting = rows.clone().select('COUNT(*)', 'total');
  for (const field of sortFields) rows.addOrderBy(`${alias}.${field}`, order === 'asc' ? 'ASC' : 'DESC');
  const skipped = (page - 1) * perPage;
  const items = await database.scan<Row>(selecting(rows, fields).offset(skipped).limit(perPage));
  // A search that fills no page has read the whole table already, and counting would read it again.
  const isLastPage = items.length < perPage && (items.length > 0 || page === 1);
  const total = isLastPage ? skipped + items.length : (await database.scan<{ total: unknown }>(counting))[0].total;
  return { items, total: Number(total) };
}
