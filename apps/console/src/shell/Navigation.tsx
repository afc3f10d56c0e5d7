import DarkModeOutlined from '@mui/icons-material/DarkModeOutlined';
import LightModeOutlined from '@mui/icons-material/LightModeOutlined';
import LogoutOutlined from '@mui/icons-material/LogoutOutlined';
import Search from '@mui/icons-material/Search';
import { Box, ButtonBase, IconButton, styled, Tooltip, Typography } from '@mui/material';
import { use, type ReactElement } from 'react';
import { useLogout, useNotify, useTheme } from 'react-admin';
import { Link, useLocation } from 'react-router-dom';
import { IdentityContext } from '../access/identity';
import type { LinkState } from '../live/link-context';
import { Dot } from '../ui/fields';
import { Logo } from './Logo';
import { usePageGroups } from './pages';
import { INK } from './theme';

const linkStates: Record<LinkState, { label: string; color: string }> = {
  connecting: { label: 'Connecting', color: INK.muted },
  live: { label: 'Live', color: '#62d09a' },
  'no-ensemble': { label: 'No ensemble', color: INK.brass },
  'no-feed': { label: 'No live feed', color: INK.brass },
  'no-api': { label: 'Reconnecting', color: INK.brass },
};

const Sidebar = styled('div')({
  display: 'flex',
  flexDirection: 'column',
  width: 224,
  height: '100%',
  padding: '20px 12px 8px',
  overflowY: 'auto',
  background: INK.surface,
  color: INK.muted,
  '& :focus-visible, & button.Mui-focusVisible': { outlineColor: INK.brass },
  '& nav a': {
    display: 'flex',
    alignItems: 'center',
    gap: 12,
    marginBottom: 1,
    padding: '6px 12px',
    borderRadius: 8,
    color: INK.muted,
    fontWeight: 500,
    '& b': {
      marginLeft: 'auto',
      padding: '0 7px',
      borderRadius: 10,
      background: INK.brass,
      color: INK.surface,
      fontSize: '0.75rem',
    },
    '&:hover': { color: INK.text, textDecoration: 'none' },
    '&[aria-current]': { color: INK.text, background: INK.raised, '& svg': { color: INK.brass } },
  },
});

interface NavigationProps {
  link: LinkState;
  onNavigate: () => void;
  onJump: () => void;
}

export function Navigation({ link, onNavigate, onJump }: NavigationProps): ReactElement {
  const groups = usePageGroups();
  // Pages such as /config-search belong to /config.
  const section = `/${useLocation().pathname.split(/[/-]/)[1]}`;
  return (
    <Sidebar>
      <Box sx={{ px: 1 }}>
        <Logo />
      </Box>
      <ButtonBase
        onClick={onJump}
        aria-keyshortcuts="Control+K Meta+K"
        sx={{
          mt: 2,
          px: 1.5,
          py: 0.75,
          gap: 1.5,
          font: 'inherit',
          border: `1px solid ${INK.raised}`,
          borderRadius: 1,
        }}
      >
        <Search fontSize="small" />
        Go to
        <Box component="span" sx={{ ml: 'auto', fontSize: '0.75rem' }}>
          Ctrl K
        </Box>
      </ButtonBase>
      <Box component="nav" aria-label="Main" sx={{ flex: 1 }}>
        {groups.map(([group, pages]) => (
          <div key={group} role="group" aria-label={group}>
            <Typography aria-hidden sx={{ mt: 1.75, mb: 0.5, px: 1.5, fontSize: '0.75rem' }}>
              {group}
            </Typography>
            {pages.map(({ to, label, Icon, Badge }) => (
              <Link key={to} to={to} aria-current={to === section ? 'page' : undefined} onClick={onNavigate}>
                <Icon fontSize="small" />
                {label} {Badge && <Badge />}
              </Link>
            ))}
          </div>
        ))}
      </Box>
      <Box role="status" aria-label="Updates" sx={{ display: 'flex', alignItems: 'center', gap: 1, p: 1.5 }}>
        <Dot color={linkStates[link].color} />
        {linkStates[link].label}
      </Box>
      <Account onNavigate={onNavigate} />
    </Sidebar>
  );
}

function Account({ onNavigate }: Pick<NavigationProps, 'onNavigate'>): ReactElement {
  const identity = use(IdentityContext);
  const [theme, setTheme] = useTheme();
  const logout = useLogout();
  const notify = useNotify();
  const otherTheme = theme === 'dark' ? 'light' : 'dark';
  const signOut = (): void => {
    logout({}, undefined, false).catch(() =>
      notify('You are still signed in: the API did not answer.', { type: 'error' }),
    );
  };
  return (
    <Box sx={{ display: 'flex', alignItems: 'center', pl: 1.5, pt: 1, borderTop: `1px solid ${INK.raised}` }}>
      <Typography
        noWrap
        component={Link}
        to="/account"
        title="Your account"
        onClick={onNavigate}
        sx={{ flex: 1, color: INK.text }}
      >
        {identity?.username}
      </Typography>
      <Tooltip title={`Use the ${otherTheme} theme`}>
        <IconButton color="inherit" onClick={() => setTheme(otherTheme)}>
          {theme === 'dark' ? <LightModeOutlined fontSize="small" /> : <DarkModeOutlined fontSize="small" />}
        </IconButton>
      </Tooltip>
      <Tooltip title="Sign out">
        <IconButton color="inherit" onClick={signOut}>
          <LogoutOutlined fontSize="small" />
        </IconButton>
      </Tooltip>
    </Box>
  );
}
