import type { MIN_PASSWORD_LENGTH } from '@quorate/contract';
import type { ComponentProps, ReactElement } from 'react';
import { Field } from '../ui/ChangeDialog';

const SHORTEST: typeof MIN_PASSWORD_LENGTH = 12;

export function NewPasswordField({
  hint = '',
  ...field
}: ComponentProps<typeof Field> & { hint?: string }): ReactElement {
  return (
    <Field
      type="password"
      autoComplete="new-password"
      helperText={`At least ${SHORTEST} characters. ${hint}`}
      {...field}
    />
  );
}
