import AccountTreeOutlined from '@mui/icons-material/AccountTreeOutlined';
import CableOutlined from '@mui/icons-material/CableOutlined';
import DnsOutlined from '@mui/icons-material/DnsOutlined';
import FactCheckOutlined from '@mui/icons-material/FactCheckOutlined';
import HistoryOutlined from '@mui/icons-material/HistoryOutlined';
import HubOutlined from '@mui/icons-material/HubOutlined';
import LanOutlined from '@mui/icons-material/LanOutlined';
import LockOutlined from '@mui/icons-material/LockOutlined';
import PeopleOutlined from '@mui/icons-material/PeopleOutlined';
import SpaceDashboardOutlined from '@mui/icons-material/SpaceDashboardOutlined';
import TimelineOutlined from '@mui/icons-material/TimelineOutlined';
import TuneOutlined from '@mui/icons-material/TuneOutlined';
import type { Permission } from '@quorate/contract';
import type { ComponentType } from 'react';
import { useMay } from '../access/identity';
import { ProposalCount } from '../approvals/ProposalList';

export interface MainPage {
  to: string;
  label: string;
  Icon: typeof DnsOutlined;
  needs?: Permission;
  Badge?: ComponentType;
}

const pageGroups: Record<string, MainPage[]> = {
  Registry: [
    { to: '/', label: 'Overview', Icon: SpaceDashboardOutlined, needs: 'ensemble:read' },
    { to: '/services', label: 'Services', Icon: DnsOutlined, needs: 'services:read' },
    { to: '/instances', label: 'Instances', Icon: LanOutlined, needs: 'services:read' },
    { to: '/timeline', label: 'Timeline', Icon: TimelineOutlined, needs: 'services:read' },
  ],
  'Config center': [
    { to: '/config', label: 'Config', Icon: TuneOutlined, needs: 'config:read' },
    { to: '/approvals', label: 'Approvals', Icon: FactCheckOutlined, needs: 'config:read', Badge: ProposalCount },
  ],
  Coordination: [
    { to: '/ensemble', label: 'Ensemble', Icon: HubOutlined, needs: 'ensemble:read' },
    { to: '/sessions', label: 'Sessions', Icon: CableOutlined, needs: 'ensemble:read' },
    { to: '/znodes', label: 'Znodes', Icon: AccountTreeOutlined, needs: 'znodes:read' },
    { to: '/locks', label: 'Locks', Icon: LockOutlined, needs: 'znodes:read' },
  ],
  Team: [
    { to: '/access', label: 'Access', Icon: PeopleOutlined },
    { to: '/audit', label: 'Audit', Icon: HistoryOutlined, needs: 'audit:read' },
  ],
};

/** The pages that the user's roles allow, by group. */
export function usePageGroups(): [group: string, pages: MainPage[]][] {
  const may = useMay();
  return Object.entries(pageGroups)
    .map(([group, pages]): [string, MainPage[]] => [group, pages.filter(({ needs }) => !needs || may(needs))])
    .filter(([, pages]) => pages.length > 0);
}
