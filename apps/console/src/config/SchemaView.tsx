import RuleOutlined from '@mui/icons-material/RuleOutlined';
import { Card } from '@mui/material';
import type { SchemaChange } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { useMay } from '../access/identity';
import { dataProvider } from '../api/data-provider';
import { reads } from '../api/queries';
import { Problems } from '../publishing/Diffs';
import { ChangeDialog } from '../ui/ChangeDialog';
import { Code } from '../ui/Code';
import { Confirm } from '../ui/Confirm';
import { DialogButton, type Closable, type DialogOf } from '../ui/dialogs';
import { Muted } from '../ui/fields';
import { Panel } from '../ui/Page';
import { EmptyState, Loaded } from '../ui/states';
import { scopeOf } from './context';

type Schema = SchemaChange['schema'];

const print = (schema: Schema): string => JSON.stringify(schema, null, 2);

function SchemaDialog({ app, schema, onClose }: { app: string; schema: Schema } & Closable): ReactElement {
  const [text, setText] = useState(() => print(schema));
  async function save(): Promise<string> {
    await dataProvider.setSchema(app, { schema: JSON.parse(text.trim()) as Schema });
    return `Saved the schema of ${app}`;
  }
  return (
    <ChangeDialog title={`The schema of ${app}`} action="Save" maxWidth="md" change={save} onClose={onClose}>
      <Muted>
        A JSON Schema for the merged config of each profile. Keys nest at their dots, and a value such as 10 counts as a
        number.
      </Muted>
      <Card sx={{ flex: 'none' }}>
        <Code label="Schema" language="json" value={text} onChange={setText} />
      </Card>
    </ChangeDialog>
  );
}

export function SchemaView({ context }: { context: string }): ReactElement {
  const { app } = scopeOf(context);
  const query = useQuery(reads.schema(app));
  const mayChange = useMay()('config:admin', { app, profile: null });
  const edit = (label: string, schema: Schema): ReactElement => (
    <DialogButton dialog={(onClose) => <SchemaDialog app={app} schema={schema} onClose={onClose} />}>
      {label}
    </DialogButton>
  );
  const removal: DialogOf = (onClose) => (
    <Confirm
      title={`Remove the schema of ${app}?`}
      action="Remove"
      change={() => dataProvider.removeSchema(app)}
      done={`Removed the schema of ${app}`}
      onClose={onClose}
    >
      Its releases will no longer be checked.
    </Confirm>
  );
  const none = (
    <Card>
      <EmptyState
        icon={<RuleOutlined />}
        title={`${app} has no schema`}
        action={mayChange && edit('Add a schema', { type: 'object', properties: {}, required: [] })}
      >
        With a JSON Schema, a release that would break the app’s merged config is refused, also one to a shared context.
      </EmptyState>
    </Card>
  );
  return (
    <Loaded query={query}>
      {(found) =>
        found ? (
          <>
            <Problems title="The published config breaks this schema" severity="warning" problems={found.problems} />
            <Panel
              title={`The schema of ${app}, for all profiles`}
              action={
                mayChange && (
                  <>
                    <DialogButton variant="text" color="error" dialog={removal}>
                      Remove the schema
                    </DialogButton>
                    {edit('Edit the schema', found.schema)}
                  </>
                )
              }
            >
              <Code label="The schema" language="json" value={print(found.schema)} />
            </Panel>
          </>
        ) : (
          none
        )
      }
    </Loaded>
  );
}
