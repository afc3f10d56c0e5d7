import { Alert, Button, TextField, type ButtonProps, type DialogProps, type TextFieldProps } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import { createContext, use, type ReactElement, type ReactNode } from 'react';
import { ApiError, hasCode } from '../api/http';
import { refresher } from '../live/use-live-updates';
import { FormDialog } from './FormDialog';
import { useToast } from './toast';

interface ChangeDialogProps {
  title: string;
  maxWidth?: DialogProps['maxWidth'];
  action: string;
  color?: ButtonProps['color'];
  disabled?: boolean;
  /** The request's fields that have a {@link Field} here. Any other complaint is shown above the form. */
  fields?: string[];
  /** Makes the change and says what was done, unless another dialog shows that. False asks the user again. */
  change: () => Promise<string | false | void>;
  /** Stays in view while the content scrolls. */
  footer?: ReactNode;
  onClose: () => void;
  children: ReactNode;
}

const ComplaintContext = createContext<ApiError['errors']>([]);

function explain(error: Error): string {
  if (!hasCode(error, 'unreachable')) return error.message;
  return `${error.message} The change may or may not have been made.`;
}

/** A form that makes one change. If the API refuses it, the form stays as it was typed. */
export function ChangeDialog(props: ChangeDialogProps): ReactElement {
  const { disabled, fields = [], footer, onClose } = props;
  const toast = useToast();
  const { mutate, isPending, error } = useMutation({
    mutationFn: props.change,
    onSuccess(done) {
      if (done === false) return;
      if (done) toast(done);
      onClose();
    },
    // Not every change has an event, and the live feed may be down.
    onSettled: () => refresher.refresh(),
  });
  const complaints = (error instanceof ApiError && error.errors) || [];
  const isBesideFields = complaints.length > 0 && complaints.every(({ field }) => fields.includes(field));
  const refusal = error && !isBesideFields && <Alert severity="error">{explain(error)}</Alert>;
  return (
    <FormDialog
      title={props.title}
      maxWidth={props.maxWidth}
      footer={
        footer && (
          <ComplaintContext value={complaints}>
            {refusal}
            {footer}
          </ComplaintContext>
        )
      }
      onSubmit={() => !disabled && !isPending && mutate()}
      onClose={onClose}
      action={
        <Button type="submit" variant="contained" color={props.color} disabled={disabled} loading={isPending}>
          {props.action}
        </Button>
      }
    >
      {!footer && refusal}
      <ComplaintContext value={complaints}>{props.children}</ComplaintContext>
    </FormDialog>
  );
}

type FieldProps = Omit<TextFieldProps, 'onChange'> & {
  /** As the API names it. */
  name: string;
  label: string;
  onChange: (value: string) => void;
};

/** An input of a {@link ChangeDialog}, which shows the API's complaint about it in place of its hint. */
export function Field({ onChange, error, helperText, ...props }: FieldProps): ReactElement {
  const complaint = use(ComplaintContext)?.find(({ field }) => field === props.name);
  return (
    <TextField
      autoComplete="off"
      {...props}
      onChange={(event) => onChange(event.target.value)}
      error={error || complaint !== undefined}
      helperText={complaint ? <span role="alert">{`${props.label}: ${complaint.message}`}</span> : helperText}
    />
  );
}

/** The browser refuses to submit a number outside the range, and says why. */
export function NumberField(props: FieldProps & { min: number; max: number; whole?: boolean }): ReactElement {
  const { min, max, whole, ...field } = props;
  return <Field {...field} type="number" slotProps={{ htmlInput: { min, max, step: whole ? 1 : 'any' } }} />;
}
