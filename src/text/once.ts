/** Makes a value when it is first needed. Use it for what would slow every command's start, such as anything of `Intl`. */
export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}
