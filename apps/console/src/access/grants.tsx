import Add from '@mui/icons-material/Add';
import Close from '@mui/icons-material/Close';
import { Box, Button, IconButton, Stack, TextField, Typography } from '@mui/material';
import type { Grant, Role } from '@quorate/contract';
import type { ReactElement } from 'react';
import { Field } from '../ui/ChangeDialog';
import { Cluster, Detail, Muted, Tag, type Tone } from '../ui/fields';

const roles: Record<Role, { label: string; may: string; tone?: Tone }> = {
  viewer: { label: 'Viewer', may: 'Reads, and changes nothing.' },
  editor: { label: 'Editor', may: 'Also publishes config, and drains instances.', tone: 'info' },
  approver: { label: 'Approver', may: 'Also approves changes, and reveals secrets.', tone: 'primary' },
  admin: {
    label: 'Admin',
    may: 'Also sets protection and schemas. Without an app and a profile, everything else too.',
    tone: 'warning',
  },
};

function describe({ role, app, profile }: Grant): string {
  return `${roles[role].label}${app === null ? '' : ` of ${app}`}${profile === null ? '' : ` in ${profile}`}`;
}

export function GrantTags({ grants }: { grants: Grant[] }): ReactElement {
  if (grants.length === 0) return <Muted>No role</Muted>;
  return (
    <Cluster>
      {grants.map((grant, index) => (
        <Tag key={index} tone={roles[grant.role].tone}>
          {describe(grant)}
        </Tag>
      ))}
    </Cluster>
  );
}

export const VIEWER: Grant = { role: 'viewer', app: null, profile: null };

/** The names of the fields of a {@link GrantsInput}, as the API's complaints have them. */
export const grantFields = (grants: Grant[]): string[] =>
  grants.flatMap((_, index) => [`grants.${index}.app`, `grants.${index}.profile`]);

export function GrantsInput({ grants, onChange }: { grants: Grant[]; onChange: (to: Grant[]) => void }): ReactElement {
  return (
    <Stack spacing={2} role="group" aria-label="Roles">
      <Typography variant="h3">Roles</Typography>
      {grants.map((grant, index) => {
        const change = (changed: Partial<Grant>): void => onChange(grants.with(index, { ...grant, ...changed }));
        const scope = (field: 'app' | 'profile', label: string): ReactElement => (
          <Field
            name={`grants.${index}.${field}`}
            label={label}
            placeholder="All"
            value={grant[field] ?? ''}
            onChange={(text) => change({ [field]: text || null })}
            slotProps={{ inputLabel: { shrink: true } }}
          />
        );
        return (
          <div key={index} role="group" aria-label={`Grant ${index + 1}`}>
            <Box sx={{ display: 'flex', alignItems: 'flex-start', gap: 1 }}>
              <TextField
                select
                label="Role"
                value={grant.role}
                onChange={(event) => change({ role: event.target.value as Role })}
                slotProps={{ select: { native: true } }}
              >
                {Object.entries(roles).map(([role, { label }]) => (
                  <option key={role} value={role}>
                    {label}
                  </option>
                ))}
              </TextField>
              {scope('app', 'App')}
              {scope('profile', 'Profile')}
              <IconButton aria-label="Remove this role" onClick={() => onChange(grants.toSpliced(index, 1))}>
                <Close fontSize="small" />
              </IconButton>
            </Box>
            <Detail sx={{ mt: 0.5 }}>{roles[grant.role].may}</Detail>
          </div>
        );
      })}
      <Button startIcon={<Add />} onClick={() => onChange([...grants, VIEWER])} sx={{ alignSelf: 'flex-start' }}>
        Add a role
      </Button>
    </Stack>
  );
}
