import DnsOutlined from '@mui/icons-material/DnsOutlined';
import StarRounded from '@mui/icons-material/StarRounded';
import { Box, Card, Typography } from '@mui/material';
import type { Member, MemberRole } from '@quorate/contract';
import type { ReactElement } from 'react';
import { INK } from '../shell/theme';
import { Facts, Tag } from '../ui/fields';
import { countOf } from '../ui/format';
import { CardBar } from '../ui/Page';
import { leads, roleLooks } from './quorum';

export function RoleTag({ role }: { role: MemberRole }): ReactElement {
  return <Tag tone={roleLooks[role].tone}>{roleLooks[role].label}</Tag>;
}

export function MemberCard({ member, isInTouch }: { member: Member; isInTouch: boolean }): ReactElement {
  const isLeader = isInTouch && leads(member);
  const badge = isLeader
    ? { bgcolor: INK.brass, color: INK.surface }
    : { bgcolor: 'action.hover', color: 'text.secondary' };
  return (
    <Card
      component="section"
      aria-label={`Member ${member.id}`}
      sx={{
        ...(isLeader && { borderColor: INK.brass, boxShadow: `0 0 0 1px ${INK.brass}` }),
        ...(isInTouch &&
          member.role === 'unreachable' && {
            borderStyle: 'dashed',
            borderColor: 'error.main',
            bgcolor: 'transparent',
          }),
      }}
    >
      <CardBar>
        <Box sx={{ display: 'flex', p: 1, borderRadius: '50%', ...badge }}>
          {isLeader ? <StarRounded fontSize="small" /> : <DnsOutlined fontSize="small" />}
        </Box>
        <Typography variant="h2" sx={{ flex: 1, overflowWrap: 'anywhere' }}>
          Member {member.id}
        </Typography>
        {isInTouch ? <RoleTag role={member.role} /> : <Tag>Unknown</Tag>}
      </CardBar>
      <Facts
        facts={{
          Address: member.address && <code>{member.address}</code>,
          Epoch: member.epoch,
          'Last zxid': member.zxid && <code>{member.zxid}</code>,
          Lag: member.lag === null ? null : countOf(member.lag, 'transaction'),
        }}
      />
    </Card>
  );
}
