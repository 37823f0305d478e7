/** How each month's name starts, in English, German, French, Spanish, Portuguese and Russian. */
const MONTHS = [
  'jan ene янв',
  'feb fév fev фев',
  'mar mär мар',
  'apr avr abr апр',
  'may mai мая',
  'jun juin июн',
  'jul juil июл',
  'aug aoû ago авг',
  'sep set сен',
  'oct okt out окт',
  'nov ноя',
  'dec dez déc dic дек',
].map((names) => names.split(' '))

/** Every spelling in the table. */
export const MONTH_NAMES: readonly string[] = MONTHS.flat()

/** The month, counting from 0, that a number or one of `MONTH_NAMES` stands for. */
export const monthIndex = (month: string): number =>
  /\d/.test(month)
    ? Number(month) - 1
    : MONTHS.findIndex((names) => names.includes(month.toLowerCase()))
