import { spawnSync } from 'node:child_process';
import { requirePackages } from './debian';

function sh(script: string): void {
  const { status, stderr } = spawnSync('sh', ['-ec', script], { encoding: 'utf8' });
  if (status !== 0) throw new Error(`Network namespaces need root, and this failed:\n${script}\n${stderr}`);
}

/** Hosts 1 to `count`, each in a network namespace of its own, on one bridge that this process can reach too. */
export function makeHosts(count: number) {
  requirePackages('iproute2', 'nftables');
  const tag = `qt${process.pid}`;
  // From the range that is set aside for network tests.
  const addressOf = (id: number) => `198.18.${process.pid % 256}.${id}`;
  const ids = Array.from({ length: count }, (_, index) => index + 1);
  // A namespace takes its link with it only later, by when this process may want the name again.
  const removals = ids.flatMap((id) => [`ip link del dev ${tag}-${id}`, `ip netns del ${tag}-${id}`]);
  const remove = () => sh([...removals, `ip link del dev ${tag}`].join(' || true\n'));

  sh(`ip link add name ${tag} type bridge; ip addr add ${addressOf(254)}/24 dev ${tag}; ip link set dev ${tag} up`);
  for (const id of ids) {
    const name = `${tag}-${id}`;
    sh(`ip netns add ${name}
      ip link add name ${name} type veth peer name eth0 netns ${name}
      ip link set dev ${name} master ${tag} up
      ip -n ${name} addr add ${addressOf(id)}/24 dev eth0
      ip -n ${name} link set dev eth0 up`);
  }
  return {
    placeOf: (id: number) => ({ host: addressOf(id), prefix: ['ip', 'netns', 'exec', `${tag}-${id}`] }),
    /** The host drops, without a word, every packet from the others. */
    deafen(id: number, others: number[]) {
      const rule = `ip saddr { ${others.map(addressOf).join(', ')} } drop`;
      sh(
        `echo 'table ip cut { chain in { type filter hook input priority 0; ${rule}; }; }' | ip netns exec ${tag}-${id} nft -f -`,
      );
    },
    heal: () => sh(ids.map((id) => `ip netns exec ${tag}-${id} nft flush ruleset`).join('\n')),
    remove,
  };
}
