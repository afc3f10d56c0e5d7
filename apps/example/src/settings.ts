/** The ensemble's address is in QUORATE_CONNECT, which the SDK reads itself. */
export const settings = {
  service: process.env.SERVICE_NAME || 'orders',
  profile: process.env.PROFILE,
  /** 0 takes any free port, so that several instances can run side by side. */
  port: Number(process.env.PORT ?? 0),
};
