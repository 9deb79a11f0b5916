import type { CheckResult } from '../actions/check.ts';
import type { ListedFinding } from '../actions/findings.ts';
import { VERSION } from '../package.ts';
import { count } from '../text/wording.ts';
import { problemLine, safe } from './terminal.ts';

/** Gives a finding's file as a path from the top of the checkout, which is how a CI service knows it. */
export type FileOf = (finding: ListedFinding) => string;

const SARIF_SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';
const NEXT_STEP =
  'Mend the note, which `memdream run --offline` does for moved paths and most links, or accept the finding with `memdream check --accept NOTE:LINE`.';

/** One workflow command of GitHub Actions for each finding, and for each thing that could not be checked. */
export function githubCommands({ findings, warnings = [] }: CheckResult, fileOf: FileOf): string {
  // The runner undoes these escapes. `safe` has already taken the line breaks, with which a note could start a command.
  const data = (text: string): string => safe(text).replaceAll('%', '%25');
  const property = (text: string): string => data(text).replaceAll(':', '%3A').replaceAll(',', '%2C');
  const errors = findings.map((finding) => {
    const { line, rule, message } = finding;
    return `::error file=${property(fileOf(finding))},line=${line},title=${property(`memdream ${rule}`)}::${data(message)}`;
  });
  return [
    ...errors,
    ...warnings.map((problem) => `::warning title=memdream::${data(problemLine(problem))}`),
    findings.length > 0 ? `${count(findings.length, 'finding')}. ${NEXT_STEP}\n` : 'No findings.\n',
  ].join('\n');
}

/** A SARIF 2.1.0 log with one run. */
export function sarifLog({ findings, warnings = [] }: CheckResult, fileOf: FileOf): object {
  const ids = [...new Set(findings.map(({ rule }) => rule))].sort();
  const rules = ids.map((id) => ({
    id,
    shortDescription: { text: `The agent's memory has a finding: ${id}` },
    fullDescription: {
      text: 'An agent trusts its notes in every session, so a fault in one misleads it until mended.',
    },
    help: { text: NEXT_STEP },
  }));
  const results = findings.map((finding) => {
    const uri = fileOf(finding).split('/').map(encodeURIComponent).join('/');
    return {
      ruleId: finding.rule,
      ruleIndex: ids.indexOf(finding.rule),
      level: 'error',
      message: sarifMessage(finding.message),
      locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: finding.line } } }],
    };
  });
  const toolExecutionNotifications = warnings.map((problem) => ({
    level: 'warning',
    message: sarifMessage(problemLine(problem)),
  }));
  const run = {
    tool: { driver: { name: 'memdream', version: VERSION, rules } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    results,
  };
  return { $schema: SARIF_SCHEMA, version: '2.1.0', runs: [run] };
}

/** In a SARIF message, `{0}` is a placeholder and `[text](address)` is a link. */
function sarifMessage(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/\](?=\()/g, '\\]') };
}
