import ContentCopyOutlined from '@mui/icons-material/ContentCopyOutlined';
import {
  Alert,
  Box,
  Button,
  Dialog,
  DialogActions,
  DialogContent,
  DialogTitle,
  Stack,
  Typography,
} from '@mui/material';
import { useState, type ReactElement, type ReactNode } from 'react';
import { CodeBlock } from './fields';

export function CopyBlock({ label, text }: { label: string; text: string }): ReactElement {
  const [outcome, setOutcome] = useState('Copy');
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setOutcome('Copied'),
      () => setOutcome('Select it to copy'),
    );
  return (
    <div role="group" aria-label={label}>
      <Box sx={{ display: 'flex', alignItems: 'center', justifyContent: 'space-between', minHeight: 36 }}>
        <Typography variant="h3">{label}</Typography>
        {/* Browsers have no clipboard on plain HTTP, except on loopback. */}
        {isSecureContext && (
          <Button size="small" startIcon={<ContentCopyOutlined />} onClick={() => void copy()}>
            {outcome}
          </Button>
        )}
      </Box>
      <CodeBlock>{text}</CodeBlock>
    </div>
  );
}

export interface ShownOnceProps {
  title: string;
  /** What to copy, by label. */
  texts: Record<string, string>;
  children?: ReactNode;
}

/** A secret that the API has just made and does not keep. Only its button closes it. */
export function ShownOnce({ title, texts, children, onClose }: ShownOnceProps & { onClose: () => void }): ReactElement {
  return (
    <Dialog open>
      <DialogTitle>{title}</DialogTitle>
      <DialogContent>
        <Stack spacing={1.5}>
          <Alert severity="warning">Copy it now. It cannot be shown again.</Alert>
          {Object.entries(texts).map(([label, text]) => (
            <CopyBlock key={label} label={label} text={text} />
          ))}
          {children && <Typography color="textSecondary">{children}</Typography>}
        </Stack>
      </DialogContent>
      <DialogActions>
        <Button variant="contained" onClick={onClose}>
          Done
        </Button>
      </DialogActions>
    </Dialog>
  );
}
