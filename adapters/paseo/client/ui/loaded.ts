import { useEffect, useState } from 'react'
import { messageOf } from '../../shared/errors.ts'

interface Result<A> {
  /** Null until it has come. */
  readonly value: A | null
  readonly error: string | null
}

/** Asks the server once when a component appears, and again at `retry`. */
export const useLoaded = <A>(
  load: () => Promise<A>,
): Result<A> & { readonly retry: () => void } => {
  const [result, setResult] = useState<Result<A>>({ value: null, error: null })
  const retry = (): void =>
    void load().then(
      (value) => setResult({ value, error: null }),
      (cause: unknown) => setResult({ value: null, error: messageOf(cause) }),
    )
  useEffect(retry, [])
  return { ...result, retry }
}
