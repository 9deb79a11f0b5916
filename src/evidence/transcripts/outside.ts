// Tells whether a path or a shell command brings in text from outside the project, which anyone could have written.

const VENDORED =
  /(?:^|\/)(?:node_modules|bower_components|vendor(?:ed)?|third[_-]?party|3rdparty|external|(?:site|dist)-packages|\.?venv|Pods|Downloads|\.cargo\/registry|pkg\/mod)(?:$|\/(?!\.?bin\/))/i;
/** Claude Code saves a background command's output, and any long result, in files that do not name the call. */
const SAVED_OUTPUT = /[/\\](?:tasks[/\\][\w-]+\.output$|tool-results[/\\])/;
const URL_IN_TEXT = /\b(?:https?|ftp|wss?):\/\/[^\s"'`<>\\)]+/gi;
const LOCAL_HOST = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/;
const TOKEN = /(?:"(?:[^"\\]|\\[\s\S])*"|'[^']*'|\\[\s\S]|[^\s;|&()`"'\\])+|[;|&()`\n]/g;
const SEPARATOR = /^[;|&()`\n]$/;
const REDIRECTION = /^\d*[<>]+$/;

/** These programs only print or search for their arguments, so a URL among them is not opened. */
const TAKES_TEXT = /^(?:echo|printf|grep|rg|sed|awk|jq|which|git (?!clone|fetch|pull|ls-remote|archive)\S+)(?: |$)/;
const HTTP_CLIENT =
  /(?:^|\/)(?:curl|wget|xh|https?|httpie|lynx|w3m|aria2c|ncat|nc|telnet|iwr|irm|invoke-\w+)(?:\.exe)?$/i;
const OTHERS_WORDS =
  /(?:^|[ /])(?:(?:gh|glab) (?:api|issue|pr|mr|gist|release|repo|search)|(?:npm|pnpm|yarn) (?:view|info|show|search))\b|^(?:mail|mutt|himalaya|notmuch)\b/;
const INTERPRETER = /(?:^|[\s/])(?:python[\d.]*|node|deno|bun|tsx|ruby|perl|php|pwsh|uv)\s/;
const NETWORK_CODE =
  /\b(?:requests\.\w+\(|urllib\d?|urlopen|httpx|aiohttp|http\.client|socket\.\w+\(|imaplib|poplib|feedparser|axios|undici|fetch\(|https?\.(?:get|request)|require\(.(?:node:)?https?.\)|Net::HTTP|open-uri|LWP|file_get_contents)/;
const FETCHING_SCRIPT = /(?:^|\/)[\w-]*(?:fetch|scrape|crawl|download|mail)[\w-]*\.(?:py|[cm]?[jt]s|rb|sh)$/i;
/** Options of HTTP clients whose value is not an address. Any other word has to be a local one. */
const TAKES_VALUE =
  /^(?:-[a-zA-Z]*[HdXowmuAebcFT]|--(?:header|data[\w-]*|json|request|output|write-out|max-time|connect-timeout|retry[\w-]*|user[\w-]*|referer|cookie[\w-]*|form))$/;
const REROUTES = /^(?:-[a-zA-Z]*[xK]$|--(?:proxy|resolve|connect-to|config|url=|input-file))/;
/** The word after these options is a folder to leave out. */
const EXCLUDES = /^(?:-v|-I|-path|-name|--exclude\S*|--ignore\S*)$/;

export function isVendored(path: string): boolean {
  return VENDORED.test(path.includes('\\') ? path.replaceAll('\\', '/') : path);
}

export function isOutsidePath(path: string): boolean {
  return isVendored(path) || SAVED_OUTPUT.test(path);
}

export function hasRemoteUrl(text: string): boolean {
  return (text.match(URL_IN_TEXT) ?? []).some((url) => !isLocal(url));
}

/** Whether a program's source uses the network, and does not show that it stays on this machine. */
export function callsOut(code: string): boolean {
  return NETWORK_CODE.test(code) && (code.search(URL_IN_TEXT) === -1 || hasRemoteUrl(code));
}

export function readsFromOutside(command: string): boolean {
  if (INTERPRETER.test(command) && callsOut(command)) return true;
  return stepsOf(command).some((words) => {
    if (words.length === 0) return false;
    const step = words.join(' ');
    if (words.some((word, i) => !/^[!-]|\s/.test(word) && isOutsidePath(word) && !EXCLUDES.test(words[i - 1] ?? '')))
      return true;
    // A quoted word may be a command of its own, as in `bash -c "…"` or `echo "$(…)"`.
    const takesText = TAKES_TEXT.test(step);
    const inner = words.filter((word) => (takesText ? /^(?!\$\(cat <<).*\$\(/.test(word) : /\s/.test(word)));
    if (inner.some((word) => word.length < command.length && readsFromOutside(word))) return true;
    if (takesText) return false;
    const client = words.findIndex((word) => HTTP_CLIENT.test(word) && !(word.includes('http') && words[0] !== word));
    return (
      hasRemoteUrl(step) ||
      OTHERS_WORDS.test(step) ||
      words.slice(0, 2).some((word) => FETCHING_SCRIPT.test(word) && !/^(?:cat|head|tail|wc) /.test(step)) ||
      (client !== -1 && !staysLocal(words.slice(client + 1)))
    );
  });
}

/** Splits a command into its simple commands, each as its words without quotation marks or redirections. */
function stepsOf(command: string): string[][] {
  const steps: string[][] = [[]];
  let inComment = false;
  let previous = '';
  for (const token of command.replace(/\\\r?\n|\d?>&\d/g, ' ').match(TOKEN) ?? []) {
    inComment = token !== '\n' && (inComment || token.startsWith('#'));
    const isOutput = /^\d*>/.test(token) || (previous.includes('>') && REDIRECTION.test(previous));
    if (SEPARATOR.test(token)) steps.push([]);
    else if (!inComment && !isOutput) steps.at(-1)?.push(unquoted(token));
    previous = token;
  }
  return steps;
}

function unquoted(token: string): string {
  return /["']/.test(token) ? token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2') : token;
}

function staysLocal(args: string[]): boolean {
  const addresses = args.filter((word, i) => !word.startsWith('-') && !TAKES_VALUE.test(args[i - 1] ?? ''));
  return addresses.length > 0 && addresses.every(isLocal) && !args.some((word) => REROUTES.test(word));
}

function isLocal(address: string): boolean {
  const url = address.replace(/^(?!\w+:\/\/)/, 'http://').replace(/:\$\{?\w+\}?/, ':1');
  return URL.canParse(url) && LOCAL_HOST.test(new URL(url).hostname);
}
