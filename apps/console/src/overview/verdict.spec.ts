import { verdictOn } from './verdict';

const noneUp = { flags: [{ kind: 'none-up' }] };

test.each([
  [{ up: 4 }, [], 'success', 'Nothing is unhealthy'],
  [{ up: 3, draining: 1 }, [], 'success', 'Nothing is unhealthy'],
  [{ up: 3, suspect: 1 }, [{ flags: [] }], 'warning', '1 service needs attention'],
  [{ up: 3, unhealthy: 1 }, [{ flags: [] }], 'error', '1 service needs attention'],
  [{ draining: 4 }, [noneUp, noneUp], 'error', '2 services need attention'],
])('%j with the troubled services %j is a case of %s', (counts, troubledServices, tone, headline) => {
  const instances = { total: 4, up: 0, suspect: 0, unhealthy: 0, draining: 0, ...counts };
  const overview = { instances, serviceCount: 2, troubledServices, troubledServiceCount: troubledServices.length };
  expect(verdictOn(overview)).toMatchObject({ tone, headline });
});
