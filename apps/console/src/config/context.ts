export const SHARED_APP = 'application';

/** Who reads a context, which is `<app>` or `<app>,<profile>`. */
export function audienceOf(context: string): string {
  const [app, profile] = context.split(',');
  const apps = app === SHARED_APP ? 'every service' : app;
  return profile ? `${apps}, with the profile ${profile}` : apps;
}

export function scopeOf(context: string): { app: string; profile: string | null } {
  const [app, profile = null] = context.split(',');
  return { app, profile };
}
