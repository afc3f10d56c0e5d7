export const childPath = (parent: string, name: string): string => `${parent === '/' ? '' : parent}/${name}`;

/** The paths above one, from the root down. */
export function ancestorsOf(path: string): string[] {
  const names = path.split('/').filter(Boolean);
  return names.map((_, depth) => `/${names.slice(0, depth).join('/')}`);
}

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
