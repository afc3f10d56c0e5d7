import { resetAdminPassword } from '@quorate/api';
import { print, reporting } from '../outcome';
import { onPlatform, type PlatformFlags } from './platform';

export function resetPassword(flags: PlatformFlags): Promise<void> {
  return reporting(flags, async () => {
    const { password, passwordFile } = await onPlatform(flags, resetAdminPassword);
    print(flags, { username: 'admin', password, passwordFile }, [
      `The password of admin is now ${password}`,
      `It is also in ${passwordFile}. The earlier logins of admin have ended.`,
    ]);
  });
}
