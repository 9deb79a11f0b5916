// The second half of `npm run build`. `tsc` has compiled the library, and this replaces its command with the bundle.
import { shippedFile } from '../src/package.ts';
import { bundleCommand } from './bundle/command.ts';

await bundleCommand(shippedFile('dist'));
