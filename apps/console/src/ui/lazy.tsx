import { lazy, Suspense, type ComponentType, type ReactElement } from 'react';
import { EmptyState, Loading } from './states';

/** A part whose libraries are large. The rest of a page neither waits for its script nor fails with it. */
export function lazyPart<Props extends object>(
  noun: string,
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  const Unloadable = (): ReactElement => (
    <EmptyState title={`The ${noun} could not be loaded`}>Reload the page to try again.</EmptyState>
  );
  const Part = lazy<ComponentType<Props>>(async () => ({ default: await load().catch(() => Unloadable) }));
  return function LazyPart(props: Props) {
    return (
      <Suspense fallback={<Loading />}>
        <Part {...props} />
      </Suspense>
    );
  };
}
