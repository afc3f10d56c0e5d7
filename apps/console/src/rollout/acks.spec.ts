import { summaryOf } from './acks';

const rejection = (reason) => ({ status: 'rejected', reason });

test.each([
  [{ applied: 50, instances: [] }, '50 of 50 applied'],
  [{ applied: 48, rejected: 2, instances: [rejection('a'), rejection('a')] }, '48 of 50 applied, 2 rejected: a'],
  [
    { applied: 47, pending: 1, rejected: 2, instances: [rejection('a'), rejection('b')] },
    '47 of 50 applied, 1 pending, 2 rejected: a (and 1 other reason)',
  ],
])('%j reads as "%s"', (report, summary) => {
  expect(summaryOf({ total: 50, rejected: 0, pending: 0, ...report })).toBe(summary);
});
