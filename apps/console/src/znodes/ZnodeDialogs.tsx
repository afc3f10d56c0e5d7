import Add from '@mui/icons-material/Add';
import { Alert, Button, Card, Typography } from '@mui/material';
import type { NewZnode, Znode, ZnodeData, ZnodeStat } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { useNavigate } from 'react-router-dom';
import { dataProvider } from '../api/data-provider';
import { reads } from '../api/queries';
import { ChangeDialog, Field } from '../ui/ChangeDialog';
import { Check } from '../ui/Check';
import { Choice } from '../ui/Choice';
import { Code } from '../ui/Code';
import { DialogButton, type Closable } from '../ui/dialogs';
import { CodeBlock } from '../ui/fields';
import { countOf } from '../ui/format';
import { links } from '../ui/links';
import { CardBar } from '../ui/Page';
import { dataOf, inView, typedOf, viewNames, type DataView, type TypedData } from './data-views';
import { ancestorsOf, childPath } from './paths';

function DataInput({ typed, onChange }: { typed: TypedData; onChange: (typed: TypedData) => void }): ReactElement {
  const [fault, setFault] = useState<string>();
  function change(next: () => TypedData): void {
    try {
      onChange(next());
      setFault(undefined);
    } catch (error) {
      setFault((error as Error).message);
    }
  }
  return (
    <Card sx={{ flex: 'none', '& .cm-content': { minHeight: '120px !important' } }}>
      <CardBar>
        <Typography variant="h3" sx={{ flex: 1 }}>
          Data
        </Typography>
        <Choice<DataView>
          label="Edit as"
          value={typed.view}
          choices={viewNames}
          onChange={(view) => change(() => inView(typed, view))}
        />
      </CardBar>
      {fault && <Alert severity="error">{fault}</Alert>}
      <Code
        key={typed.view}
        label="Data"
        language={typed.view === 'json' ? 'json' : 'text'}
        value={typed.text}
        onChange={(text) => change(() => ({ ...typed, text }))}
      />
    </Card>
  );
}

interface EditDataProps extends Closable {
  opened: { path: string; data: ZnodeData; stat: ZnodeStat };
}

export function EditDataDialog({ opened: { path, data, stat }, onClose }: EditDataProps): ReactElement {
  const [typed, setTyped] = useState(() => typedOf(data));
  const [version, setVersion] = useState(stat.version);
  const { stat: latest, data: theirs } = useQuery(reads.znode(path)).data ?? {};
  const save = async (): Promise<string> => {
    await dataProvider.editZnode({ path, data: dataOf(typed), version });
    return `Saved ${path}`;
  };
  return (
    <ChangeDialog title={`Edit ${path}`} action="Save" maxWidth="md" change={save} onClose={onClose}>
      {latest && theirs && latest.version !== version && (
        <>
          <Alert
            severity="warning"
            action={
              <Button color="inherit" size="small" variant="outlined" onClick={() => setVersion(latest.version)}>
                Replace theirs
              </Button>
            }
          >
            Someone has changed this znode since you opened it. It now holds:
          </Alert>
          <CodeBlock>{typedOf(theirs).text}</CodeBlock>
        </>
      )}
      <DataInput typed={typed} onChange={setTyped} />
    </ChangeDialog>
  );
}

function CreateDialog({ parent, onClose }: { parent: string } & Closable): ReactElement {
  const navigate = useNavigate();
  const [name, setName] = useState('');
  const [typed, setTyped] = useState<TypedData>({ view: 'text', text: '' });
  const [type, setType] = useState<NewZnode['type']>('persistent');
  const [sequential, setSequential] = useState(false);
  const create = async (): Promise<string> => {
    const znode = { path: childPath(parent, name.trim()), data: dataOf(typed), type, sequential };
    const { path } = await dataProvider.createZnode(znode);
    void navigate(links.znode(path));
    return `Created ${path}`;
  };
  return (
    <ChangeDialog
      title={`Add a child to ${parent}`}
      action="Create"
      fields={['path']}
      change={create}
      onClose={onClose}
    >
      <Field
        name="path"
        label="Name"
        helperText="It gets the ACL of its parent."
        value={name}
        onChange={setName}
        autoFocus
        required
      />
      <DataInput typed={typed} onChange={setTyped} />
      <Check
        label="Container"
        hint="The server removes it after its last child."
        checked={type === 'container'}
        onChange={(isOn) => setType(isOn ? 'container' : 'persistent')}
      />
      <Check
        label="Sequential"
        hint="The server adds a counter to its name."
        checked={sequential}
        onChange={setSequential}
      />
    </ChangeDialog>
  );
}

function DeleteDialog({ path, stat, onClose }: { path: string; stat: ZnodeStat } & Closable): ReactElement {
  const navigate = useNavigate();
  const [recursive, setRecursive] = useState(false);
  const remove = async (): Promise<string> => {
    await dataProvider.deleteZnode(path, stat.version, recursive);
    void navigate(links.znode(ancestorsOf(path).at(-1)!));
    return `Deleted ${path}`;
  };
  return (
    <ChangeDialog
      title={`Delete ${path}?`}
      action="Delete"
      color="error"
      disabled={stat.numChildren > 0 && !recursive}
      change={remove}
      onClose={onClose}
    >
      <Typography color="textSecondary">
        This cannot be undone.{stat.ephemeralOwner && ' It is ephemeral, so its owner may create it again.'}
      </Typography>
      {stat.numChildren > 0 && (
        <Check
          label={`Also delete its ${countOf(stat.numChildren, 'child', 'children')}, and all below`}
          checked={recursive}
          onChange={setRecursive}
        />
      )}
    </ChangeDialog>
  );
}

export function ZnodeActions({ znode: { path, stat, readOnly } }: { znode: Znode }): ReactElement | null {
  if (!stat || (readOnly !== null && path !== '/')) return null;
  return (
    <>
      {path !== '/' && (
        <DialogButton color="error" dialog={(onClose) => <DeleteDialog path={path} stat={stat} onClose={onClose} />}>
          Delete
        </DialogButton>
      )}
      {!stat.ephemeralOwner && (
        <DialogButton startIcon={<Add />} dialog={(onClose) => <CreateDialog parent={path} onClose={onClose} />}>
          Add a child
        </DialogButton>
      )}
    </>
  );
}
