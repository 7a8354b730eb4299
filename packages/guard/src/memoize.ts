/** Keeps one value for each owner and key, for as long as the owner lives. */
export function memoize<Value>(): (owner: object, key: string, make: () => Value) => Value {
  const owners = new WeakMap<object, Map<string, Value>>();
  return (owner, key, make) => {
    const known = owners.get(owner) ?? new Map<string, Value>();
    const value = known.get(key) ?? make();
    owners.set(owner, known.set(key, value));
    return value;
  };
}
