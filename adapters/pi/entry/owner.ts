/** Who else is in charge of this pi's turns, if anyone. */
export const findOwner = (): string | null => {
  const { env, pid } = process
  // pi marks its shell's children itself, but not those that an extension starts.
  env['TURNKEEPER_PI_PID'] ??= String(pid)
  if (env['PASEO_AGENT_ID']) return 'under Paseo'
  const nested = Boolean(env['PI_SESSION_ID']) || env['TURNKEEPER_PI_PID'] !== String(pid)
  return nested ? 'started by another pi' : null
}
