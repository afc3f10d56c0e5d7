import { countOf } from '../ui/format';
import { links } from '../ui/links';
import { RowLink, type Column } from '../ui/RecordTable';

/** What a walk through the tree did not see. */
export function gapsOf({ complete, unreadable }: { complete: boolean; unreadable: number }): string[] {
  return [
    ...(complete ? [] : ['The search stopped at its limit, so there may be more. Look below a deeper path.']),
    ...(unreadable > 0
      ? [`The ACL of ${countOf(unreadable, 'znode')} shuts the platform out, so it did not look there.`]
      : []),
  ];
}

export const pathColumn = {
  label: 'Znode',
  render: ({ path }) => (
    <RowLink to={links.znode(path)}>
      <code style={{ overflowWrap: 'anywhere' }}>{path}</code>
    </RowLink>
  ),
} satisfies Column<{ path: string }>;
