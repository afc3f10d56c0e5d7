import { alpha, type PaletteMode, type ThemeOptions } from '@mui/material/styles';

export const MONO = "'JetBrains Mono Variable', ui-monospace, monospace";

/** The colours of the navigation and the login page, which are dark in both themes. Brass also marks the leader. */
export const INK = { surface: '#151827', raised: '#262b45', text: '#f2f3f8', muted: '#a6acc6', brass: '#efc15a' };

/** Every text colour keeps a contrast of 4.5:1 on both backgrounds, and on its own tint. `light` is for fills. */
const palettes = {
  light: {
    primary: { main: '#3a45c4' },
    success: { main: '#146c44', light: '#2e9e68' },
    warning: { main: '#855200', light: '#e0a012' },
    error: { main: '#b42828', light: '#dc3d3d' },
    info: { main: '#26628a', light: '#4a94c8' },
    background: { default: '#f7f6f2', paper: '#ffffff' },
    text: { primary: '#1a1d29', secondary: '#595e70' },
    divider: '#e4e2db',
  },
  dark: {
    primary: { main: '#a3adff', contrastText: '#11131f' },
    success: { main: '#62d09a', light: '#4cbd87' },
    warning: { main: '#efc15a', light: '#efc15a' },
    error: { main: '#ff938b', light: '#f4685f' },
    info: { main: '#83bfe8', light: '#66aadb' },
    background: { default: '#0e1017', paper: '#171a25' },
    text: { primary: '#e9eaf0', secondary: '#a0a6ba' },
    divider: '#2a2e3e',
  },
};

function themeOf(mode: PaletteMode): ThemeOptions {
  const colors = palettes[mode];
  const border = `1px solid ${colors.divider}`;
  const focusRing = { outline: `2px solid ${colors.primary.main}`, outlineOffset: 1 };
  return {
    palette: { mode, ...colors, action: { hover: alpha(colors.text.primary, 0.04) } },
    shape: { borderRadius: 8 },
    typography: {
      fontFamily: "'IBM Plex Sans Variable', system-ui, sans-serif",
      h1: { fontSize: '1.625rem', fontWeight: 600, letterSpacing: '-0.015em', lineHeight: 1.25 },
      h2: { fontSize: '1.0625rem', fontWeight: 600, lineHeight: 1.4 },
      h3: { fontSize: '0.875rem', fontWeight: 600, lineHeight: 1.4 },
      body1: { fontSize: '0.875rem' },
      body2: { fontSize: '0.8125rem' },
      button: { textTransform: 'none', fontWeight: 500 },
    },
    components: {
      MuiCssBaseline: {
        styleOverrides: {
          body: { fontVariantNumeric: 'tabular-nums' },
          // A ligature would draw a user's `!=` or `->` as another character.
          'code, pre': { fontFamily: MONO, fontSize: '0.8125rem', fontVariantLigatures: 'none', margin: 0 },
          a: { color: colors.primary.main, textDecoration: 'none', '&:hover': { textDecoration: 'underline' } },
          'p a': { textDecoration: 'underline' },
          ':focus-visible': focusRing,
          '@media (prefers-reduced-motion: reduce)': {
            '*': { animation: 'none !important', transition: 'none !important' },
          },
        },
      },
      MuiButtonBase: {
        defaultProps: { disableRipple: true },
        styleOverrides: { root: { '&.Mui-focusVisible': focusRing, '&:hover': { textDecoration: 'none' } } },
      },
      MuiButton: { defaultProps: { disableElevation: true }, styleOverrides: { root: { whiteSpace: 'nowrap' } } },
      MuiPaper: { styleOverrides: { root: { backgroundImage: 'none' } } },
      MuiCard: { defaultProps: { variant: 'outlined' }, styleOverrides: { root: { borderRadius: 10 } } },
      MuiTextField: { defaultProps: { size: 'small', fullWidth: true } },
      MuiFormHelperText: { styleOverrides: { root: { marginInline: 2 } } },
      MuiDialog: {
        defaultProps: { fullWidth: true, transitionDuration: 120 },
        styleOverrides: {
          paper: { border, borderRadius: 12, '@media (max-width: 600px)': { margin: 8, width: '100%' } },
        },
      },
      MuiDialogTitle: {
        styleOverrides: { root: { fontSize: '1.0625rem', fontWeight: 600, overflowWrap: 'anywhere' } },
      },
      MuiDialogActions: { styleOverrides: { root: { padding: '12px 24px 20px' } } },
      MuiAlert: { styleOverrides: { root: { fontSize: '0.875rem', overflowWrap: 'anywhere' } } },
      MuiTab: { styleOverrides: { root: { minWidth: 0, minHeight: 44, paddingInline: 14 } } },
      MuiTabs: { styleOverrides: { root: { minHeight: 44 } } },
      MuiTableCell: {
        styleOverrides: {
          root: { borderBottom: border, fontSize: '0.875rem', padding: '10px 16px' },
          head: { color: colors.text.secondary, fontSize: '0.75rem', fontWeight: 600, whiteSpace: 'nowrap' },
        },
      },
    },
  };
}

export const lightTheme = themeOf('light');
export const darkTheme = themeOf('dark');
