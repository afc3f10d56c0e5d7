import { useEffect, useState, type ComponentType, type ReactElement } from 'react';
import { EmptyState, Loading } from './states';

/**
 * A part whose libraries are large. The rest of a page neither waits for its script nor fails with it. React's own
 * `lazy` would hold each placeholder for 300 ms, however soon the script arrives.
 */
export function lazyPart<Props extends object>(
  noun: string,
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  const Unloadable = (): ReactElement => (
    <EmptyState title={`The ${noun} could not be loaded`}>Reload the page to try again.</EmptyState>
  );
  let loading: Promise<unknown> | undefined;
  let loaded: ComponentType<Props> | undefined;
  const start = (): Promise<unknown> =>
    (loading ??= load()
      .catch(() => Unloadable)
      .then((part) => (loaded = part)));
  return function LazyPart(props: Props) {
    const [Part, setPart] = useState(() => loaded);
    useEffect(() => void start().then(() => setPart(() => loaded)), []);
    return Part ? <Part {...props} /> : <Loading />;
  };
}
