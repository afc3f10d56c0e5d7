type Action<Argument> = (...args: Argument[]) => Promise<void>;
type ActionName<Module> = { [Name in keyof Module]: Module[Name] extends Action<never> ? Name : never }[keyof Module];

/** Gives a module's functions as commander's actions. The module loads only when one of them runs. */
export function actionsOf<Module>(load: () => Promise<Module>): (name: ActionName<Module>) => Action<unknown> {
  return (name) =>
    async (...args) =>
      ((await load())[name] as Action<unknown>)(...args);
}
