/** The command that prints a transcript. `shellLine` would redact a path that looks random. */
export const catCommand = (file: string): string =>
  `cat ${/^[\w/.-]+$/.test(file) ? file : `'${file.replaceAll("'", "'\\''")}'`}`
