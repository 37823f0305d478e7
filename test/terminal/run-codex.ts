// A shell script in place of Codex, which writes the rollout of the session `$ID`.

/** `$FIRST` and `$LATER` are the replies to the first launch and to a resume. */
export const CODEX = String.raw`
record() {
  printf '{"timestamp":"%s","type":"%s","payload":%s}\n' "$(date -u +%FT%T.%3NZ)" "$1" "$2" \
    >> "$HOME/.codex/sessions/rollout-$ID.jsonl"
}
refuse() { record event_msg '{"type":"task_complete","error":{"message":"'"$1"'"}}'; exit 1; }
reply() { record response_item '{"type":"message","role":"assistant","content":"Done."}'; }
finish() { reply; record event_msg '{"type":"task_complete"}'; }
echo "session id: $ID" >&2
sleep 0.01
record event_msg '{"type":"user_message","message":"Go."}'
case "$*" in
  *resume*) date +%s%3N >> "$HOME/resumes"; eval "$LATER" ;;
  *) eval "$FIRST" ;;
esac`
