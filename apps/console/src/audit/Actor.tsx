import type { ReactElement } from 'react';
import { Muted } from '../ui/fields';

export function Actor({ name }: { name: string | null }): ReactElement {
  return name === null ? <Muted title="It was not done through the API">Unknown</Muted> : <>{name}</>;
}
