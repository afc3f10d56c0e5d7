import { Box, Dialog, InputBase, ListItemButton, Typography } from '@mui/material';
import type { ConfigContext, InstanceMatch, Service } from '@quorate/contract';
import { useState, type KeyboardEvent, type ReactElement } from 'react';
import { useGetList } from 'react-admin';
import { useNavigate } from 'react-router-dom';
import { nameOf } from '../instances/cells';
import { Muted } from '../ui/fields';
import { countOf } from '../ui/format';
import { links } from '../ui/links';
import { usePageGroups } from './pages';

interface Destination {
  label: string;
  kind: string;
  to: string;
}

const SHOWN_MATCHES = 8;
const SHOWN_INSTANCES = 4;

function useDestinations(text: string): { destinations: Destination[]; isSearching: boolean } {
  const pages = usePageGroups().flatMap(([, group]) => group.map(({ label, to }) => ({ label, kind: 'Page', to })));
  const params = {
    pagination: { page: 1, perPage: 100 },
    sort: { field: 'id', order: 'ASC' as const },
    filter: { q: text },
  };
  const options = { enabled: text !== '', placeholderData: <Data,>(previous: Data) => previous };
  const services = useGetList<Service>('services', params, options);
  const contexts = useGetList<ConfigContext>('config', params, options);
  const instances = useGetList<InstanceMatch>(
    'matches',
    { ...params, pagination: { page: 1, perPage: SHOWN_INSTANCES }, sort: { field: 'status', order: 'ASC' } },
    options,
  );
  if (text === '') return { destinations: pages, isSearching: false };
  if (text.startsWith('/')) {
    return { destinations: [{ label: text, kind: 'Znode', to: links.znode(text) }], isSearching: false };
  }
  const candidates = [
    ...pages,
    ...(services.data ?? []).map(({ name }) => ({ label: name, kind: 'Service', to: links.service(name) })),
    ...(contexts.data ?? []).map(({ context }) => ({ label: context, kind: 'Config', to: links.config(context) })),
  ];
  const place = ({ label }: Destination): number => label.toLowerCase().indexOf(text.toLowerCase());
  const named = candidates
    .filter((candidate) => place(candidate) >= 0)
    .sort((a, b) => place(a) - place(b) || a.label.length - b.label.length)
    .slice(0, SHOWN_MATCHES);
  // The API matches instances by more than their label, so those of an earlier text cannot be sifted here.
  const { data = [], total = 0 } = instances.isPlaceholderData ? {} : instances;
  const found = data.map((match) => ({
    label: `${nameOf(match)} · ${match.service}`,
    kind: 'Instance',
    to: links.instance(match.service, match.instanceId),
  }));
  if (total > found.length) {
    found.push({
      label: `All ${countOf(total, 'instance')} that match`,
      kind: 'Search',
      to: links.instances({ q: text }),
    });
  }
  return {
    destinations: [...named, ...found],
    isSearching: services.isFetching || contexts.isFetching || instances.isFetching,
  };
}

/** Goes to a page, a service, a context, an instance or a znode by its name. */
export function JumpDialog({ onClose }: { onClose: () => void }): ReactElement {
  const navigate = useNavigate();
  const [text, setText] = useState('');
  const [chosen, setChosen] = useState<string>();
  const { destinations, isSearching } = useDestinations(text.trim());
  const active = Math.max(
    0,
    destinations.findIndex(({ to }) => to === chosen),
  );
  const isOpen = destinations.length > 0;

  function go({ to }: Destination): void {
    onClose();
    void navigate(to);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!isOpen || event.nativeEvent.isComposing || !['Enter', 'ArrowDown', 'ArrowUp'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Enter') go(destinations[active]);
    else setChosen(destinations.at((active + (event.key === 'ArrowDown' ? 1 : -1)) % destinations.length)?.to);
  }

  return (
    <Dialog
      open
      onClose={onClose}
      slotProps={{ paper: { 'aria-label': 'Go to', sx: { alignSelf: 'flex-start', mt: '12vh' } } }}
    >
      <InputBase
        autoFocus
        placeholder="A page, a service, an instance, a context or a /znode/path"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
        inputProps={{
          role: 'combobox',
          'aria-label': 'Go to',
          'aria-expanded': isOpen,
          'aria-controls': isOpen ? 'destinations' : undefined,
          'aria-activedescendant': isOpen ? `destination-${active}` : undefined,
          spellCheck: false,
        }}
        sx={{ px: 2.5, py: 1.5, fontSize: '1rem', borderBottom: 1, borderColor: 'divider' }}
      />
      {isOpen ? (
        <Box id="destinations" role="listbox" aria-label="Matches" sx={{ p: 1 }}>
          {destinations.map((destination, index) => (
            <ListItemButton
              key={destination.to}
              id={`destination-${index}`}
              role="option"
              tabIndex={-1}
              selected={index === active}
              aria-selected={index === active}
              onClick={() => go(destination)}
              sx={{ justifyContent: 'space-between', gap: 2, px: 1.5, borderRadius: 1 }}
            >
              <Typography noWrap>{destination.label}</Typography> <Muted>{destination.kind}</Muted>
            </ListItemButton>
          ))}
        </Box>
      ) : (
        <Typography role="status" sx={{ p: 2.5, color: 'text.secondary' }}>
          {isSearching ? 'Searching' : 'Nothing has that name'}
        </Typography>
      )}
    </Dialog>
  );
}
