import type { Stop } from '../stop.ts'

type Kinds = readonly [Stop['kind'], ...Stop['kind'][]]

/**
 * The names that Claude Code and Codex give to failures. Where a host files several kinds under one
 * name, the words choose among them, and the first stands if they say nothing.
 */
const CODES: readonly (readonly [Kinds, string])[] = [
  [['limit', 'billing'], 'usage_limit_reached usage_limit_exceeded'],
  [['limit', 'transient', 'billing', 'context'], 'rate_limit rate_limit_exceeded'],
  [['transient'], 'overloaded server_overloaded policy_capacity_unavailable no_response'],
  [['transient'], 'connection_failed request_timeout stream_idle_timeout computer_slept'],
  [['billing'], 'billing_error long_context_credits_required consent_unanswered'],
  [['billing', 'limit'], 'model_requires_usage_credits'],
  [['auth'], 'oauth_org_not_allowed account_on_hold verification_required no_credential'],
  [['auth'], 'token_revoked stored_login_refused provider_credentials invalid_credential_header'],
  [['auth'], 'gateway_signin_required gateway_session_expired api_key_auth_disabled'],
  [['auth'], 'org_disabled_credential named_profile_unusable unauthorized'],
  [['context'], 'prompt_too_long request_too_large message_over_context_limit'],
  [['context'], 'autocompact_thrashing context_window_exceeded'],
  [
    ['other'],
    'model_not_found model_not_allowed tool_history_mismatch claude_code_version_too_old',
  ],
  [['other'], 'pdf_too_large image_too_large many_image_dimension_limit media_removed'],
  [['other'], 'tls_untrusted_ca tls_cert_invalid tls_cert_signature_failure client_certificate'],
  [['other'], 'dlp_request_denied safety_monitor_blocked cyber_policy bio_policy sandbox_error'],
  [['other'], 'malformed_tool_use_exhausted unattended_start_limit conversation_ended'],

  // These only restate the status, and gateways send a spent allowance or balance under any.
  [['transient', 'limit', 'billing', 'context'], 'server_error internal_server_error'],
  [['auth', 'limit', 'billing'], 'authentication_failed request_forbidden'],
]

const KINDS = new Map(
  CODES.flatMap(([kinds, codes]) => codes.split(' ').map((code) => [code, kinds])),
)

/** The kinds that a failure can be, going by the most exact of its names that we know. */
export const kindsNamed = (codes: readonly string[]): Kinds | undefined =>
  codes.map((code) => KINDS.get(code)).find(Boolean)
