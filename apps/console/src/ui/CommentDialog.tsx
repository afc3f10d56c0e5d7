import { Typography, type ButtonProps } from '@mui/material';
import { useState, type ReactElement, type ReactNode } from 'react';
import { ChangeDialog, Field } from './ChangeDialog';

interface CommentDialogProps {
  title: string;
  action: string;
  color?: ButtonProps['color'];
  /** Makes the change, and says what was done. */
  change: (verdict: { comment?: string }) => Promise<string>;
  onClose: () => void;
  /** What will follow from it. */
  children: ReactNode;
}

/** A decision, with a word on why for the audit log. */
export function CommentDialog({ change, children, ...dialog }: CommentDialogProps): ReactElement {
  const [comment, setComment] = useState('');
  return (
    <ChangeDialog {...dialog} fields={['comment']} change={() => change({ comment: comment.trim() || undefined })}>
      <Typography color="textSecondary">{children}</Typography>
      <Field
        name="comment"
        label="Comment"
        placeholder="Why, for the audit log"
        value={comment}
        onChange={setComment}
        autoFocus
      />
    </ChangeDialog>
  );
}
