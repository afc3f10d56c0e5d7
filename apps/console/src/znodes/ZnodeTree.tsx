import { SimpleTreeView } from '@mui/x-tree-view/SimpleTreeView';
import { TreeItem } from '@mui/x-tree-view/TreeItem';
import type { ZnodeChild } from '@quorate/contract';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { useNavigate } from 'react-router-dom';
import { reads } from '../api/queries';
import { MONO } from '../shell/theme';
import { Muted } from '../ui/fields';
import { formatNumber } from '../ui/format';
import { links } from '../ui/links';
import { ancestorsOf, nameOf } from './paths';

const BATCH = 100;
const MOST_SHOWN = 1000;

// A znode's item has its path as id. These do not start with a slash.
const MORE = 'more ';
const NOTE = 'note ';

interface BranchProps {
  path: string;
  /** The selected znode and all above it. */
  trail: string[];
  counts: ReadonlyMap<string, number>;
}

function Label({ child: { name, stat } }: { child: ZnodeChild }): ReactElement {
  return (
    <>
      <span title={name} style={{ fontStyle: stat?.ephemeralOwner ? 'italic' : undefined }}>
        {name}
      </span>{' '}
      {!!stat?.numChildren && <Muted>{formatNumber(stat.numChildren)}</Muted>}
    </>
  );
}

/** Is drawn, and so reads its children, only while its znode is open. */
function Branch({ path, trail, counts }: BranchProps): ReactElement {
  const count = counts.get(path) ?? BATCH;
  const { data: page, error } = useQuery({ ...reads.children(path, count), placeholderData: keepPreviousData });
  const note = (text: string): ReactElement => <TreeItem itemId={NOTE + path} label={<Muted>{text}</Muted>} />;
  if (!page) return note(error?.message ?? 'Loading');
  const hidden = page.total - page.data.length;
  const next = trail.includes(path) ? trail[trail.indexOf(path) + 1] : undefined;
  // The way to the selected znode shows, even if it lies past this batch.
  const isNextHidden = next !== undefined && hidden > 0 && !page.data.some((child) => child.path === next);
  const children = [...page.data, ...(isNextHidden ? [{ id: next, path: next, name: nameOf(next), stat: null }] : [])];
  return (
    <>
      {children.map((child) => (
        <TreeItem key={child.path} itemId={child.path} label={<Label child={child} />}>
          {(child.stat?.numChildren || trail.slice(0, -1).includes(child.path)) && (
            <Branch path={child.path} trail={trail} counts={counts} />
          )}
        </TreeItem>
      ))}
      {hidden > 0 && count < MOST_SHOWN && (
        <TreeItem itemId={MORE + path} label={<Muted>Show more: {formatNumber(hidden)} to go</Muted>} />
      )}
      {hidden > 0 && count >= MOST_SHOWN && note(`Search for the other ${formatNumber(hidden)}`)}
    </>
  );
}

export function ZnodeTree({ selected }: { selected: string }): ReactElement {
  const navigate = useNavigate();
  const trail = [...ancestorsOf(selected), selected];
  const [open, setOpen] = useState({ selected, paths: trail });
  if (open.selected !== selected) setOpen({ selected, paths: [...new Set([...open.paths, ...trail])] });
  const [counts, setCounts] = useState<ReadonlyMap<string, number>>(new Map());

  function choose(id: string | null): void {
    if (id?.startsWith('/')) void navigate(links.znode(id));
    if (!id?.startsWith(MORE)) return;
    const path = id.slice(MORE.length);
    setCounts(new Map(counts).set(path, Math.min(MOST_SHOWN, (counts.get(path) ?? BATCH) * 4)));
  }

  return (
    <SimpleTreeView
      aria-label="Znodes"
      expansionTrigger="iconContainer"
      expandedItems={open.paths}
      onExpandedItemsChange={(_, paths) => setOpen({ selected, paths })}
      selectedItems={selected}
      onSelectedItemsChange={(_, id) => choose(id)}
      sx={{
        p: 1,
        '& .MuiTreeItem-label': {
          display: 'flex',
          justifyContent: 'space-between',
          gap: 1,
          font: `0.8125rem/1.6 ${MONO}`,
          fontVariantLigatures: 'none',
          '& > :first-of-type': { overflow: 'hidden', textOverflow: 'ellipsis', whiteSpace: 'pre' },
        },
        '& [data-selected] span': { color: 'text.primary' },
      }}
    >
      <TreeItem itemId="/" label="/">
        <Branch path="/" trail={trail} counts={counts} />
      </TreeItem>
    </SimpleTreeView>
  );
}
