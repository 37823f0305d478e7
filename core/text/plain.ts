/** Makes foreign text safe for one line of a terminal: no escapes, line breaks or direction marks. */
export const plainLine = (text: string): string =>
  text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, ' ').trim()
