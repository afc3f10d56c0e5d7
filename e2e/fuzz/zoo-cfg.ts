import { StartupError } from '@quorate/quorum-server';
import { parseJaasUsers } from '../../libs/quorum-server/src/config/jaas';
import { resolveSettings } from '../../libs/quorum-server/src/config/options';
import { decodeText, Properties } from '../../libs/quorum-server/src/config/properties';
import { takeZooCfg } from '../../libs/quorum-server/src/config/zoo-cfg';
import { type Dice, mutate } from './mutate';
import type { Round } from './round';

const REQUIRED = 'dataDir=missing\nclientPort=2181\n';
const GROUPS = [
  'tickTime=2000\nminSessionTimeout=4000\nmaxSessionTimeout : 0x9c40\n',
  '# A comment\r\n! Another\r\n-Dzookeeper.jute.maxbuffer=4194304\r\nmaxWatches 100\r\n',
  'server.1=127.0.0.1:2888:3888;2181\nserver.2=[::1]:2889:3889:observer;[::]:2182\npeerType=participant\n',
  'server.1=localhost:2888:3888\nstandaloneEnabled=false\nreconfigEnabled=true\n',
  '4lw.commands.whitelist=ruok, \\\n  mntr\nclientPortAddress=\\u0031\\u0032\\u0037.0.0.1\n',
  'authProvider.1=org.apache.zookeeper.server.auth.SASLAuthenticationProvider\nsuperUser=admin\n',
  'enforce.auth.enabled=true\nenforce.auth.schemes=digest\nlockOut=true\nknownDigests=a:AAAAAAAAAAAAAAAAAAAAAAAAAAA=\n',
  'metricsProvider.className=PrometheusMetricsProvider\nmetricsProvider.httpPort=7000\n',
  'secureClientPort=2281\nssl.keyStore.location=missing.jks\n',
  'sslQuorum=true\nssl.quorum.clientAuth=want\ngroup.1=1:2\n',
];
const JAAS = 'Server { // The users\n  DigestLoginModule required /* all */ user_a="p\\"w" user_b=x;\n};\n';
const TOKENS = [
  '=',
  ':',
  '\\',
  '\\u',
  '\\ud800',
  '\n',
  '\r',
  ' ',
  '#',
  '"',
  '[',
  ']',
  ';',
  ',',
  '-1',
  '0',
  '9'.repeat(30),
  '0x',
  '\ufeff',
  '\u00a0',
  '“',
  '/*',
  '{',
  '__proto__',
  'server.',
];

function changed(text: string, dice: Dice): Buffer {
  if (dice.chance(0.5)) return mutate(Buffer.from(text), dice, Buffer.from(dice.pick(GROUPS)));
  const at = dice.integer(0, text.length);
  // A long run shows a pattern that backtracks, as a hang.
  const token = dice.pick(TOKENS).repeat(dice.chance(0.0001) ? 100_000 : dice.integer(1, 2));
  return Buffer.from(text.slice(0, at) + token + text.slice(at + dice.integer(0, 3)));
}

export async function fuzzZooCfg(dice: Dice, round: Round): Promise<void> {
  while (round.goesOn) {
    const isJaas = dice.chance(0.1);
    const bytes = round.input(changed(isJaas ? JAAS : REQUIRED + dice.pick(GROUPS), dice));
    await round.attempt([StartupError], async () => {
      const text = decodeText('file', bytes);
      if (isJaas) parseJaasUsers('file', text, 'Server');
      else resolveSettings({ ...(await takeZooCfg(new Properties('file', text), { myId: 1 })).options, maxCnxns: 0 });
    });
  }
}
