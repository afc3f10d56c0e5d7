import type { ReactElement } from 'react';
import { Detail, Muted } from '../ui/fields';

export function Actor({ name, token }: { name: string | null; token?: string | null }): ReactElement {
  if (name === null) return <Muted title="It was not done by a signed-in user">Unknown</Muted>;
  return (
    <>
      {name}
      {token && <Detail>with the token {token}</Detail>}
    </>
  );
}
