import { Box, Breadcrumbs, Card, Stack, styled, Tab, Tabs, Typography } from '@mui/material';
import { useEffect, type ReactElement, type ReactNode } from 'react';
import { Link } from 'react-router-dom';

interface PageProps {
  title: string;
  /** The pages above this one, outermost first. */
  trail?: { label: string; to: string }[];
  subtitle?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, trail, subtitle, actions, children }: PageProps): ReactElement {
  useEffect(() => {
    document.title = `${title} · Quorate`;
  }, [title]);
  return (
    <Stack spacing={2.5} useFlexGap>
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'flex-end', gap: 2, overflowWrap: 'anywhere' }}>
        <Box sx={{ flex: '1 1 280px', minWidth: 0 }}>
          {trail && (
            <Breadcrumbs aria-label="Breadcrumbs" maxItems={Infinity} sx={{ mb: 0.5 }}>
              {trail.map(({ label, to }) => (
                <Link key={to} to={to}>
                  {label}
                </Link>
              ))}
            </Breadcrumbs>
          )}
          <Typography variant="h1">{title}</Typography>
          {subtitle && <Typography sx={{ mt: 0.5, color: 'text.secondary' }}>{subtitle}</Typography>}
        </Box>
        {actions && <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 1 }}>{actions}</Box>}
      </Box>
      {children}
    </Stack>
  );
}

interface PageTabsProps {
  label: string;
  current: string;
  tabs: { value: string; label: ReactNode; to: string }[];
}

/** The views of one record, each with an address of its own. */
export function PageTabs({ label, current, tabs }: PageTabsProps): ReactElement {
  return (
    <Box sx={{ borderBottom: 1, borderColor: 'divider', mt: -1 }}>
      <Tabs value={current} aria-label={label} variant="scrollable" scrollButtons={false}>
        {tabs.map((tab) => (
          <Tab key={tab.value} component={Link} {...tab} sx={{ flexDirection: 'row', gap: 0.75 }} />
        ))}
      </Tabs>
    </Box>
  );
}

/** The strip at the top of a card. */
export function CardBar({ isTinted, children }: { isTinted?: boolean; children: ReactNode }): ReactElement {
  const layout = { display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1.5, px: 2, py: 1.5 };
  return (
    <Box
      sx={{ ...layout, borderBottom: 1, borderColor: 'divider', ...(isTinted && { py: 1, bgcolor: 'action.hover' }) }}
    >
      {children}
    </Box>
  );
}

/** A quiet line at the bottom of a card. */
export const CardFoot = styled('div')(({ theme: { palette } }) => ({
  padding: '8px 16px',
  borderTop: `1px solid ${palette.divider}`,
  color: palette.text.secondary,
  fontSize: '0.75rem',
}));

export function Panel(props: { title: string; action?: ReactNode; children: ReactNode }): ReactElement {
  return (
    <Card component="section" aria-label={props.title} sx={{ minWidth: 0 }}>
      <CardBar>
        <Typography variant="h2" sx={{ flex: '1 1 auto', overflowWrap: 'anywhere' }}>
          {props.title}
        </Typography>
        {props.action}
      </CardBar>
      {props.children}
    </Card>
  );
}

/** Equal columns, as many as fit. */
export function Columns({ minWidth, children }: { minWidth: number; children: ReactNode }): ReactElement {
  const gridTemplateColumns = `repeat(auto-fit, minmax(min(${minWidth}px, 100%), 1fr))`;
  return <Box sx={{ display: 'grid', gap: 2.5, gridTemplateColumns }}>{children}</Box>;
}
