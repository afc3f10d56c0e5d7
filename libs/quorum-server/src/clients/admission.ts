import type { Identities, Policy } from '@quorate/tree';
import type { Settings } from '../config/options';

const LOOPBACK = ['127.0.0.0/8', '::1'];

/** Whether a connection may do anything but authenticate. */
export function isAdmitted(identities: Identities, settings: Settings, policy: Policy): boolean {
  const { requiredAuthSchemes, lockOut, knownIdentities } = settings;
  const { list } = identities;
  if (requiredAuthSchemes.length > 0 && !list.some(({ scheme }) => requiredAuthSchemes.includes(scheme))) return false;
  if (!lockOut || LOOPBACK.some((network) => identities.isIn(network))) return true;
  // The digest scheme takes any password, so to have authenticated is not enough: the identity must be known.
  const { exempt, trustedAddress, credentials } = policy.clearanceOf(identities);
  return exempt || trustedAddress || credentials.length > 0 || knownIdentities.some((known) => identities.has(known));
}
