import { isIP } from 'node:net';
import { AddressGuard, RefusedAddress } from './address-guard';

// The guard opens no socket, and its resolver here is a mock.
function guardWith(...addresses: string[]) {
  const resolver = jest.fn(async () => addresses.map((address) => ({ address, family: isIP(address) })));
  return { guard: new AddressGuard(resolver), resolver };
}

describe.each([
  '169.254.0.1',
  '169.254.169.254',
  'fe80::1',
  'FE80::1%eth0',
  'febf::1',
  '::ffff:169.254.169.254',
  '::ffff:a9fe:a9fe',
  '64:ff9b::a9fe:a9fe',
  'fd00:ec2:0::254',
  '100.100.100.200',
  '0.0.0.0',
  '::',
  '224.0.0.1',
])('%s', (address) => {
  it('is refused as it stands', async () => {
    const { guard, resolver } = guardWith();
    await expect(guard.resolve(address)).rejects.toThrow(RefusedAddress);
    expect(resolver).not.toHaveBeenCalled();
  });

  it('is refused behind a name, even beside an allowed one', async () => {
    await expect(guardWith('10.0.0.5', address).guard.resolve('orders.test')).rejects.toThrow(
      `orders.test resolves to ${address}, which is`,
    );
  });
});

it('judges an odd spelling of an address by what it resolves to', async () => {
  await expect(guardWith('169.254.0.1').guard.resolve('0xa9fe0001')).rejects.toThrow('a link-local address');
});

it.each(['127.0.0.1', '10.0.0.5', '169.253.0.1', '::1', 'fd12::1', '::ffff:10.0.0.5'])('allows %s', async (address) => {
  expect(await guardWith(address).guard.resolve('orders.test')).toMatchObject([{ address }]);
});

it('shares a lookup that is under way, and remembers none', async () => {
  const { guard, resolver } = guardWith('10.0.0.5');
  await Promise.all([guard.resolve('orders.test'), guard.resolve('orders.test')]);
  expect(resolver).toHaveBeenCalledTimes(1);
  resolver.mockResolvedValue([{ address: '169.254.0.1', family: 4 }]);
  await expect(guard.resolve('orders.test')).rejects.toThrow(RefusedAddress);
});
