import Menu from '@mui/icons-material/Menu';
import { Alert, Box, Button, Drawer, IconButton, useMediaQuery } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState, type ReactElement, type ReactNode } from 'react';
import { useLocation } from 'react-router-dom';
import { IdentityContext } from '../access/identity';
import { POLL_MS, reads } from '../api/queries';
import { LinkContext, type LinkState } from '../live/link-context';
import { useLiveUpdates } from '../live/use-live-updates';
import { DialogHost } from '../ui/dialogs';
import { Loaded } from '../ui/states';
import { JumpDialog } from './JumpDialog';
import { Logo } from './Logo';
import { Navigation } from './Navigation';
import { PageBoundary } from './PageBoundary';
import { INK } from './theme';

const outages: Partial<Record<LinkState, string>> = {
  'no-api': 'The API does not answer, so this page may be out of date. It will catch up by itself.',
  'no-feed': `The API answers, but its events do not arrive: a proxy may be holding them back. Meanwhile this page is read every ${POLL_MS / 1000} seconds.`,
  'no-ensemble': 'The API has lost the ensemble, so this page may be out of date. It will catch up by itself.',
};

export function Layout({ children }: { children: ReactNode }): ReactElement {
  const identity = useQuery(reads.identity());
  return (
    <IdentityContext value={identity.data}>
      <Frame>
        {identity.data ? <DialogHost>{children}</DialogHost> : <Loaded query={identity}>{() => null}</Loaded>}
      </Frame>
    </IdentityContext>
  );
}

function Frame({ children }: { children: ReactNode }): ReactElement {
  const link = useLiveUpdates();
  const isWide = useMediaQuery('(min-width: 900px)', { noSsr: true });
  const [isMenuOpen, setMenuOpen] = useState(false);
  const [isJumping, setJumping] = useState(false);
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  const shownPath = useRef(pathname);

  // A new page starts at its top, for the eye and for the keyboard.
  useEffect(() => {
    if (shownPath.current === pathname) return;
    shownPath.current = pathname;
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [pathname]);

  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key !== 'k' || !(event.ctrlKey || event.metaKey) || document.querySelector('[role=dialog]')) return;
      event.preventDefault();
      setJumping(true);
    };
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, []);

  const navigation = (
    <Navigation
      link={link}
      onNavigate={() => setMenuOpen(false)}
      onJump={() => {
        setMenuOpen(false);
        setJumping(true);
      }}
    />
  );
  return (
    <Box sx={{ display: isWide ? 'flex' : 'block', minHeight: '100vh' }}>
      <Box component="header" sx={{ bgcolor: INK.surface, flex: 'none' }}>
        <Button
          variant="contained"
          onClick={() => main.current?.focus()}
          sx={{ position: 'fixed', zIndex: 'tooltip', left: 8, top: -60, '&:focus': { top: 8 } }}
        >
          Skip to the page
        </Button>
        {isWide ? (
          <Box sx={{ position: 'sticky', top: 0, height: '100vh' }}>{navigation}</Box>
        ) : (
          <Box sx={{ display: 'flex', alignItems: 'center', gap: 1, p: 1 }}>
            <IconButton aria-label="Open the menu" onClick={() => setMenuOpen(true)} sx={{ color: INK.text }}>
              <Menu />
            </IconButton>
            <Logo size={24} />
            <Drawer
              open={isMenuOpen}
              onClose={() => setMenuOpen(false)}
              slotProps={{ paper: { 'aria-label': 'Menu' } }}
            >
              {navigation}
            </Drawer>
          </Box>
        )}
      </Box>
      <Box component="main" ref={main} tabIndex={-1} sx={{ flex: 1, minWidth: 0, outline: 'none !important' }}>
        {outages[link] && (
          <Alert severity="warning" square sx={{ position: 'sticky', top: 0, zIndex: 'appBar', px: { md: 4 } }}>
            <strong>The live feed is down.</strong> {outages[link]}
          </Alert>
        )}
        <Box sx={{ maxWidth: 1360, mx: 'auto', p: { xs: 2, md: 4 } }}>
          <LinkContext value={link}>
            <PageBoundary page={pathname}>{children}</PageBoundary>
          </LinkContext>
        </Box>
      </Box>
      {isJumping && <JumpDialog onClose={() => setJumping(false)} />}
    </Box>
  );
}
