import { type CliCommand, path, TARGET_HELP, withCommonFlags } from './define.ts';

const NAMED = 'a configured namespace or a memory folder';

export function addPrivacyCommands(program: CliCommand): void {
  program.commandsGroup('For the person whose memory it is:');
  const command = (name: string): CliCommand => withCommonFlags(program.command(name)).transcriptsFlag();

  command('export')
    .description('write all that is held about a memory, as one readable file')
    .argument('[target]', TARGET_HELP)
    .option('--output <file>', 'a new file, in place of standard output', path)
    .examples(['export shop --output shop.md', 'Markdown'], ['export shop --json', 'the same, as data'])
    .lazyAction(() => import('./export.ts'));

  command('pause')
    .description('stop learning, serving and recording')
    .argument('[target]', TARGET_HELP)
    .examples(['pause shop', 'what is said from now on is never read'])
    .lazyAction(() => import('./pause.ts'));

  command('resume')
    .description('go on after a pause, or give the first consent')
    .argument('[target]', TARGET_HELP)
    .examples(['resume shop', 'from now on'])
    .lazyAction(() => import('./resume.ts'));

  command('forget')
    .description('remove a note and all that derives from it, for good')
    .argument('<target>', NAMED)
    .argument('<note>', "a note's path or name")
    .examples(['forget shop address.md', 'and list the copies that survive'])
    .lazyAction(() => import('./forget.ts'));

  command('erase')
    .description('remove a whole memory and its state, for good')
    .argument('<target>', NAMED)
    .option('--yes', 'do it; without this, only list what would go')
    .examples(['erase shop', 'list what would go'], ['erase shop --yes', 'there is no undo'])
    .lazyAction(() => import('./erase.ts'));
}
