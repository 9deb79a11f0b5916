/** The checks that `doctor --json` found wrong, a line each. */
export const wrongIn = ({ json }) =>
  json()
    .checks.filter(({ result }) => result === 'wrong')
    .map(({ topic, namespace, message }) => `${topic} ${namespace}: ${message}`);
