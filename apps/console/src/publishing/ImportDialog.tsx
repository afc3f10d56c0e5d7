import UploadFileOutlined from '@mui/icons-material/UploadFileOutlined';
import { Alert, Button, TextField, Typography } from '@mui/material';
import { LIMITS } from '@quorate/config-text';
import type { ImportRequest } from '@quorate/contract';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { dataProvider } from '../api/data-provider';
import { Check } from '../ui/Check';
import type { Closable } from '../ui/dialogs';
import { countOf } from '../ui/format';
import { FormDialog } from '../ui/FormDialog';
import type { Plan } from './plans';
import { ReviewDialog } from './ReviewDialog';

async function readText(file: File): Promise<ImportRequest['files'][number]> {
  if (file.size > LIMITS.fileBytes) {
    throw new Error(`${file.name} is larger than the size limit of ${LIMITS.fileBytes >> 20} MiB.`);
  }
  const bytes = await file.arrayBuffer().catch((cause: unknown) => {
    throw new Error(`${file.name} has changed or moved since you chose it. Choose it again.`, { cause });
  });
  try {
    return { name: file.name, content: new TextDecoder('utf-8', { fatal: true }).decode(bytes) };
  } catch (cause) {
    throw new Error(`${file.name} is not UTF-8 text. Save the file as UTF-8.`, { cause });
  }
}

/** Without a context, the name of each file says where it goes. */
export function ImportDialog({ context, onClose }: { context?: string } & Closable): ReactElement {
  const [files, setFiles] = useState<File[]>([]);
  const [replace, setReplace] = useState(false);
  const [apps, setApps] = useState('');
  // A file that the API refuses is shown here, where another can be chosen.
  const check = useMutation({
    async mutationFn(): Promise<() => Promise<Plan>> {
      const request = {
        files: await Promise.all(files.map(readText)),
        context,
        apps: apps.split(/[\s,]+/).filter(Boolean),
        replace,
      };
      const first = [await dataProvider.previewImport(request)];
      return async () => first.pop() ?? dataProvider.previewImport(request);
    },
  });
  const what = files.length === 1 ? files[0].name : countOf(files.length, 'file');
  if (check.data) {
    return (
      <ReviewDialog title={`Import ${what}`} plan={check.data} firstComment={`Import ${what}`} onClose={onClose} />
    );
  }
  return (
    <FormDialog
      title={context ? `Import into ${context}` : 'Import files'}
      onSubmit={() => files.length > 0 && check.mutate()}
      onClose={onClose}
      action={
        <Button type="submit" variant="contained" disabled={files.length === 0} loading={check.isPending}>
          Show the diff
        </Button>
      }
    >
      {check.error && <Alert severity="error">{check.error.message}</Alert>}
      <Typography color="textSecondary">
        YAML, JSON, properties, TOML or .env.{' '}
        {context
          ? 'A document for a Spring profile goes to that profile’s context.'
          : 'As in Spring, orders-prod.yaml goes to orders,prod. All files are published as one.'}
      </Typography>
      <Button
        component="label"
        role={undefined}
        tabIndex={-1}
        variant="outlined"
        startIcon={<UploadFileOutlined />}
        sx={{ py: 3, borderStyle: 'dashed', whiteSpace: 'normal', '&:focus-within': { outline: '2px solid' } }}
      >
        {files.length > 0 ? what : `Choose or drop ${context ? 'a file' : 'files'}`}
        <input
          type="file"
          multiple={!context}
          // So that the same file can be chosen again once it has been corrected.
          onClick={({ currentTarget }) => (currentTarget.value = '')}
          onChange={({ target }) => setFiles([...(target.files ?? [])])}
          style={{ position: 'absolute', inset: 0, width: '100%', opacity: 0, cursor: 'pointer' }}
        />
      </Button>
      {!context && (
        <TextField
          label="New apps"
          value={apps}
          onChange={(event) => setApps(event.target.value)}
          helperText="Only needed for a new app with a dash in its name, such as order-api."
        />
      )}
      <Check
        label="Remove the keys that the file lacks"
        hint="Secret keys stay either way."
        checked={replace}
        onChange={setReplace}
      />
    </FormDialog>
  );
}
