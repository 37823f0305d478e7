/** Headers that come with every reply of a subscription, and what makes each a percentage. */
const GAUGES: readonly (readonly [RegExp, number])[] = [
  [/^anthropic-ratelimit-unified-\d\w*-utilization$/i, 100],
  [/^x-codex-(primary|secondary)-used-percent$/i, 1],
]

/** How full a provider's fullest usage window is, from 0 to 100, going by a reply's headers. */
export const usageIn = (headers: Readonly<Record<string, string>>): number =>
  Math.max(
    0,
    ...Object.entries(headers).map(
      ([name, value]) =>
        Number(value) * (GAUGES.find(([gauge]) => gauge.test(name))?.[1] ?? 0) || 0,
    ),
  )
