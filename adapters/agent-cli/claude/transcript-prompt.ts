/** The echo and output of commands that run locally, such as /usage or !ls, and begin no turn. */
const LOCAL = /^<(command-name|(local-command|bash)-\w+)>/

/** Context and hook output, which Claude Code files under the user. */
const INJECTED =
  /(?<=^|>) *<(system-reminder|task-notification|teammate-message|ide_\w+|[\w-]+-hook)\b[^<>\n]*>[^]*?(?:<\/\1>|(?![^]))/gm

const inTag = (tag: string, text: string): string =>
  text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0] ?? ''

/** The part of a user record's text that the user typed for the model. */
export const typedText = (text: string): string => {
  if (LOCAL.test(text)) return ''
  return text.startsWith('<command-message>')
    ? `${inTag('command-name', text)} ${inTag('command-args', text)}`
    : text.replace(INJECTED, '')
}
