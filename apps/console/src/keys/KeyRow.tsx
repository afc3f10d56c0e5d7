import Add from '@mui/icons-material/Add';
import ChevronRight from '@mui/icons-material/ChevronRight';
import DeleteOutlined from '@mui/icons-material/DeleteOutlined';
import EditOutlined from '@mui/icons-material/EditOutlined';
import Undo from '@mui/icons-material/Undo';
import { alpha, styled } from '@mui/material';
import type { DraftEdit } from '@quorate/contract';
import type { ReactElement, ReactNode } from 'react';
import { ChangeTag } from '../config/ChangeList';
import { ValuePreview } from '../config/ValuePreview';
import { Muted, Tag } from '../ui/fields';
import { countOf } from '../ui/format';
import type { KeyNode } from './key-tree';

export const ROW_HEIGHT = 36;

export interface KeyActions {
  onAddBelow: (path: string) => void;
  onRemove: (key: string) => void;
  onUndo: (key: string) => void;
}

interface KeyRowProps {
  id: string;
  top: number;
  node: KeyNode;
  published?: string;
  isSecret: boolean;
  edit?: DraftEdit;
  /** Without them, the key is only shown. */
  actions?: KeyActions;
  isActive: boolean;
  isCollapsed: boolean;
  onSelect: () => void;
  onOpen: () => void;
  onToggle: () => void;
}

/** Scrolls the rows, and styles them all at once. */
export const RowFrame = styled('div')(({ theme: { palette } }) => ({
  maxHeight: 'max(240px, 100vh - 340px)',
  overflow: 'auto',
  '& > div': { minWidth: 560 },
  outline: 'none !important',
  '& [role=treeitem]': {
    position: 'absolute',
    insetInline: 0,
    height: ROW_HEIGHT,
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 2fr) minmax(0, 3fr) auto',
    alignItems: 'center',
    gap: 12,
    paddingInline: 8,
    cursor: 'pointer',
    borderBottom: `1px solid ${alpha(palette.divider, 0.5)}`,
    '& > span': { display: 'flex', alignItems: 'center', gap: 6, minWidth: 0, whiteSpace: 'nowrap' },
    '& > span > span': { flex: 'none' },
    '& code': { overflow: 'hidden', textOverflow: 'ellipsis', whiteSpace: 'pre' },
    '&[data-changed]': {
      background: alpha(palette.warning.light, 0.06),
      boxShadow: `inset 3px 0 ${palette.warning.light}`,
    },
    '&:hover': { background: palette.action.hover },
  },
  '&:focus-visible [aria-selected=true]': { outline: `2px solid ${palette.primary.main}`, outlineOffset: -2 },
  '& [aria-expanded=true] .twisty svg': { rotate: '90deg' },
  '& .twisty': { flex: 'none', width: 26 },
  '& .actions': { width: 96, justifyContent: 'flex-end' },
  '@media (hover: hover)': { '& .actions': { opacity: 0 } },
  '& :hover > .actions, &:focus-visible [aria-selected=true] .actions': { opacity: 1 },
  '& del': { color: palette.text.secondary },
  '& button': {
    display: 'flex',
    padding: 4,
    border: 0,
    borderRadius: 6,
    background: 'none',
    color: palette.text.secondary,
    cursor: 'pointer',
    '& svg': { fontSize: 18 },
    '&:hover': { color: palette.text.primary, background: palette.action.selected },
  },
}));

/** For the pointer. The keyboard reaches the same actions through the tree. */
function RowButton(props: { label: string; onClick: () => void; children: ReactNode }): ReactElement {
  return (
    <button type="button" tabIndex={-1} title={props.label} aria-label={props.label} onClick={props.onClick}>
      {props.children}
    </button>
  );
}

export function KeyRow({ node, published, edit, actions, ...row }: KeyRowProps): ReactElement {
  const { path, isKey } = node;
  const isGroup = node.children.length > 0;
  return (
    <div
      id={row.id}
      role="treeitem"
      aria-level={node.depth + 1}
      aria-posinset={node.position}
      aria-setsize={node.siblingCount}
      aria-selected={row.isActive}
      aria-expanded={isGroup ? !row.isCollapsed : undefined}
      data-changed={edit && ''}
      style={{ top: row.top }}
      onClickCapture={row.onSelect}
      onClick={(event) => !(event.target as Element).closest('button') && row.onOpen()}
    >
      <span style={{ paddingLeft: node.depth * 20 }} title={path}>
        <span className="twisty">
          {isGroup && (
            <RowButton label={row.isCollapsed ? 'Expand' : 'Collapse'} onClick={row.onToggle}>
              <ChevronRight />
            </RowButton>
          )}
        </span>
        <code style={{ fontWeight: isGroup ? 600 : undefined }}>{node.label || <Muted>(empty)</Muted>}</code>
      </span>
      <span>
        {published !== undefined && <ValuePreview text={published} isGone={edit !== undefined} />}
        {edit && edit.value !== null && <ValuePreview text={edit.value} />}
        {(edit?.secret ?? row.isSecret) && <Tag tone="primary">Secret</Tag>}
        {edit && <ChangeTag change={{ key: path, before: published ?? null, after: edit.value }} />}
        {edit?.conflict && <Tag tone="error">Conflict</Tag>}
        {row.isCollapsed && <Muted>{countOf(node.keysBelow, 'key')}</Muted>}
      </span>
      <span className="actions">
        {actions && edit && (
          <RowButton label="Undo" onClick={() => actions.onUndo(path)}>
            <Undo />
          </RowButton>
        )}
        {actions && isKey && (
          <RowButton label="Edit the value" onClick={row.onOpen}>
            <EditOutlined />
          </RowButton>
        )}
        {actions && !isKey && (
          <RowButton label="Add a key below" onClick={() => actions.onAddBelow(path)}>
            <Add />
          </RowButton>
        )}
        {actions && isKey && edit?.value !== null && (
          <RowButton label="Remove" onClick={() => actions.onRemove(path)}>
            <DeleteOutlined />
          </RowButton>
        )}
      </span>
    </div>
  );
}
