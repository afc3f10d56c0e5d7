import { Box, Divider } from '@mui/material';
import type { Canary } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { useMay } from '../access/identity';
import type { Published } from '../api/config-api';
import { dataProvider } from '../api/data-provider';
import { reads } from '../api/queries';
import { Actor } from '../audit/Actor';
import { ChangeList } from '../config/ChangeList';
import { audienceOf, scopeOf } from '../config/context';
import { ChangeDialog } from '../ui/ChangeDialog';
import { CommentDialog } from '../ui/CommentDialog';
import { DialogButton, type Closable } from '../ui/dialogs';
import { Ago, Facts, Muted } from '../ui/fields';
import { Panel } from '../ui/Page';
import { Loaded } from '../ui/states';
import { Acknowledgements } from './Acknowledgements';
import { describeSelector, selectorOf, typedOf } from './selector';
import { SelectorInput } from './SelectorInput';

type CanaryDialogProps = { canary: Canary } & Closable;

function RetargetDialog({ canary, onClose }: CanaryDialogProps): ReactElement {
  const [typed, setTyped] = useState(() => typedOf(canary.selector));
  const save = async (): Promise<string> => {
    await dataProvider.retargetCanary(canary, selectorOf(typed));
    return 'Changed who gets the canary';
  };
  return (
    <ChangeDialog title="Who gets the canary" action="Save" maxWidth="md" change={save} onClose={onClose}>
      <SelectorInput context={canary.context} typed={typed} onChange={setTyped} />
    </ChangeDialog>
  );
}

function PromoteDialog({ canary, onClose }: CanaryDialogProps): ReactElement {
  const promote = async (): Promise<string> =>
    `Published revision ${(await dataProvider.promoteCanary(canary)).revision}`;
  return (
    <ChangeDialog title="Promote the canary" action="Promote" maxWidth="md" change={promote} onClose={onClose}>
      <Muted>This becomes a release for {audienceOf(canary.context)}, stock clients included.</Muted>
      <ChangeList changes={canary.changes} />
    </ChangeDialog>
  );
}

function AbortDialog({ canary, onClose }: CanaryDialogProps): ReactElement {
  return (
    <CommentDialog
      title="Abort the canary?"
      action="Abort"
      color="error"
      change={(verdict) => dataProvider.abortCanary(canary, verdict).then(() => 'Aborted the canary')}
      onClose={onClose}
    >
      Its instances go back to the stable release at once.
    </CommentDialog>
  );
}

function CanaryPanel({ canary }: { canary: Canary }): ReactElement {
  const actions = useMay()('config:publish', scopeOf(canary.context)) && (
    <>
      <DialogButton color="error" dialog={(onClose) => <AbortDialog canary={canary} onClose={onClose} />}>
        Abort
      </DialogButton>
      <DialogButton dialog={(onClose) => <RetargetDialog canary={canary} onClose={onClose} />}>
        Change who gets it
      </DialogButton>
      <DialogButton variant="contained" dialog={(onClose) => <PromoteDialog canary={canary} onClose={onClose} />}>
        Promote
      </DialogButton>
    </>
  );
  return (
    <Panel title="Canary" action={actions}>
      <Facts
        facts={{
          For: describeSelector(canary.selector),
          Started: (
            <>
              <Ago time={canary.startedAt} />, by <Actor name={canary.author} />
            </>
          ),
          ...(canary.comment && { Comment: canary.comment }),
        }}
      />
      <Divider />
      <Acknowledgements key={canary.id} context={canary.context} ofCanary />
      <Divider />
      <Box sx={{ p: 2 }}>
        <ChangeList changes={canary.changes} />
      </Box>
    </Panel>
  );
}

export function Rollout({ context, published }: { context: string; published: Published }): ReactElement {
  const canary = useQuery({ ...reads.canary(context), enabled: published.hasCanary });
  return (
    <>
      {published.hasCanary && <Loaded query={canary}>{(found) => found && <CanaryPanel canary={found} />}</Loaded>}
      <Panel title={`${published.hasCanary ? 'Stable: revision' : 'Revision'} ${published.revision}`}>
        <Acknowledgements context={context} />
      </Panel>
    </>
  );
}
