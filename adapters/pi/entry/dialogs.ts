import type { Pi } from '../pi.ts'

/** Whether any extension has a dialog open. pi reports only the outermost. */
export const watchDialogs = (pi: Pi): (() => boolean) => {
  let open = false
  pi.on('ui_prompt_start', () => void (open = true))
  pi.on('ui_prompt_end', () => void (open = false))
  return () => open
}
