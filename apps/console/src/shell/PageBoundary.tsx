import { Component, type ReactNode } from 'react';
import { Page } from '../ui/Page';

interface Props {
  page: string;
  children: ReactNode;
}

interface State {
  page?: string;
  error?: Error;
}

/** Keeps the navigation working when one page cannot be drawn. */
export class PageBoundary extends Component<Props, State> {
  override state: State = {};

  static getDerivedStateFromError(error: Error): State {
    return { error };
  }

  static getDerivedStateFromProps({ page }: Props, state: State): State {
    return page === state.page ? state : { page, error: undefined };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <Page title="This page cannot be shown" subtitle="Check its address, or reload it. Your drafts are kept.">
        <code role="alert">{error.message}</code>
      </Page>
    );
  }
}
