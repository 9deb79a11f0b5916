import type { Span } from '../../text/spans.ts';
import type { Secrecy } from './names.ts';
import { isSecret, matchAt, type Position, secretAt } from './values.ts';

/** The rest of one shell command, which a backslash may continue on the next line. */
const ARGUMENTS = String.raw`(?:[ \t](?:[^\n\0|;&]|(?<=\\)\n){0,300}?)?[ \t]`;
const QUOTE = String.raw`\\{0,7}["']?`;
const USER = String.raw`${QUOTE}[^\s\0:"']{0,80}`;

/** Each program, with what precedes the password among its arguments. */
const PROGRAMS = {
  'mysql[a-z]{0,8}|mariadb(?:-dump)?|7za?': '-p',
  'sshpass(?= -p)|(?:docker|podman|helm registry|az|oc|cf) login|mongo[a-z]{0,8}': '-p ?',
  'redis-cli|valkey-cli': '-a ',
  'curl|https?(?= )': `(?:-[a-zA-Z]{0,4}[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])${USER}:`,
  'sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool': '-P ?',
  'ldap[a-z]{3,8}|security add-[a-z]{1,10}-password': '-w ',
  'smbclient|rpcclient': `-U ${USER}%`,
  'ssh-keygen': '-[NP] ',
  openssl: '(?:-k |-pass(?:in|out)? pass:)',
  htpasswd: String.raw`-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} (?:\S{1,80} ){1,2}(?=\S{1,80}(?:\s*$|\r?\n))`,
};

/** Places that hold a secret although nothing names it. Each pattern ends where the secret starts. */
const PLACES: [RegExp, Secrecy, Position][] = [
  ...Object.entries(PROGRAMS).map(([program, flag]): [RegExp, Secrecy, Position] => [
    new RegExp(String.raw`(?:${program})\b${ARGUMENTS}${flag}`, 'g'),
    'password',
    'literal',
  ]),
  [/IDENTIFIED (?:WITH \w{1,40} )?BY |identified (?:with \w{1,40} )?by (?=\\?['"])/g, 'password', 'literal'],
  [/login[ \t]+\S{1,80}\s{1,20}password[ \t]+/g, 'password', 'sentence'],
  [
    /authorization\\{0,7}["'`]?\]?[ \t]{0,4}(?:[:=,]|=>)?[ \t]{0,4}\\{0,7}["'`]?[a-z][\w-]{1,20} (?!\w{1,20}=\\?")/gi,
    'key',
    'expression',
  ],
  [/authorization\\{0,7}["'`]?\]?[ \t]{0,4}(?:[:=,]|=>)[ \t]{0,4}(?!\S{1,24} \S)/gi, 'key', 'neighbour'],
  [
    /(?:auth ?= ?|(?:BasicAuth|Credentials?|[.]login|[.]auth))\(\\?["'][^\n\0"']{1,80}["'], ?(?=\\?["'])/g,
    'password',
    'literal',
  ],
  [
    /(?:getConnection|mysqli?_connect|new (?:PDO|mysqli))\((?:[^\n\0,]{1,200}, ?){2}(?=\\?["'])/g,
    'password',
    'literal',
  ],
  [/authorization: [^\n\0]{0,300}?\b(?:response|signature)=/gi, 'key', 'literal'],
  [
    /(?:ConvertTo-SecureString(?: -String)?|vault login|rabbitmqctl (?:add_user|change_password) \S{1,80}) /g,
    'password',
    'literal',
  ],
  [/(?:login|credentials?|creds)(?::| are| with| as)\*{0,2} [\w@.`-]{1,60}(?: \/ |[/:])/gi, 'password', 'neighbour'],
  [/[?&](?:key|sig|code|auth|X-Amz-Signature)=/g, 'key', 'neighbour'],
];

/** In these, the first group is the secret, and its end is set by the syntax around it. */
const ENCLOSED: [RegExp, Secrecy, Position][] = [
  [/:\/\/[^\s/:@]{0,100}:([^\s/@"'][^\s/"']{2,200})@/dg, 'password', 'literal'],
  [/:\/\/([\w-]{16,200}):?@/dg, 'key', 'neighbour'],
  [/:([^\s:"']{4,100})@(?:tcp|unix)\(/dg, 'password', 'literal'],
  [/(?:jdbc:oracle:thin:|sqlplus )\w{1,40}\/([^\s@]{4,100})@/dg, 'password', 'literal'],
  [
    /echo \\?["']?(?:\w{1,40}:)?([^\s"'\\]{4,200})\\?["']? ?\| ?(?:sudo -S|(?:sudo )?chpasswd|[^\n\0|]{0,100}--password-stdin)/dg,
    'password',
    'literal',
  ],
  [
    /(?:hooks\.slack\.com\/[a-z]+|discord(?:app)?\.com\/api\/webhooks|webhook\.office\.com\/webhookb2|hooks\.zapier\.com\/hooks\/catch)\/([\w@/-]{12,400})/dg,
    'key',
    'literal',
  ],
  [/webhook(?:_?url)?\\?["']?[:= ]{1,3}\\?["']?https?:\/\/[^\s\0"']{1,200}\/([\w-]{16,200})/dgi, 'key', 'neighbour'],
  // A passphrase without quotes runs to the end of its line.
  [
    /(?:passphrase|mnemonic|(?:seed|recovery)[ _]phrase)(?:\*\*)? ?[:=](?:\*\*)? ?([a-z]{3,12}(?: [a-z]{3,12}){2,23})\.?\r?$/dgim,
    'password',
    'literal',
  ],
  // A line of .pgpass.
  [/^[a-z*][\w.-]{0,100}:(?:\d{4,5}|\*):[a-z*][\w-]{0,60}:[\w*-]{1,60}:(\S{4,200})$/dgm, 'password', 'literal'],
  [/api\.telegram\.org\/bot([\w:-]{20,100})/dg, 'key', 'literal'],
  [/:\/\/[^\s\0"']{1,100}?\/(?:web)?hooks?\/([\w-]{16,200})/dg, 'key', 'neighbour'],
];

const COOKIES = /(?:cookie\\{0,7}["']?(?::|,| =)?| -b) \\{0,7}["']?(?=[\w.-]{1,60}=)/gi;
const COOKIE = /[\w.-]{1,60}=([^\s\0;"'`\\]*)(?:; ?)?/dy;

function* cookieSecrets(text: string): Generator<Span> {
  let at = 0;
  for (let header = matchAt(COOKIES, text, 0); header; header = matchAt(COOKIES, text, at)) {
    at = header.index + header[0].length;
    for (let cookie = matchAt(COOKIE, text, at); cookie; cookie = matchAt(COOKIE, text, at)) {
      const [start = 0, end = 0] = cookie.indices?.[1] ?? [];
      if (isSecret(text.slice(start, end).slice(0, 200), 'opaque', 'expression')) yield { start, end };
      at += cookie[0].length;
    }
  }
}

/** Finds the secrets that are known by their place in a command, a header, a URL or a statement. */
export function* placedSecrets(text: string): Generator<Span> {
  for (const [pattern, secrecy, position] of PLACES) {
    for (let lead = matchAt(pattern, text, 0); lead; ) {
      const at = lead.index + lead[0].length;
      const secret = secretAt(text, at, secrecy, position);
      if (secret) yield secret;
      lead = matchAt(pattern, text, secret?.end ?? at);
    }
  }
  for (const [pattern, secrecy, position] of ENCLOSED) {
    for (const match of text.matchAll(pattern)) {
      const [start = 0, end = 0] = match.indices?.[1] ?? [];
      if (isSecret(text.slice(start, end), secrecy, position)) yield { start, end };
    }
  }
  yield* cookieSecrets(text);
}
