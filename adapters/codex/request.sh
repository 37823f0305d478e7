# Codex runs this before and after each request. Node takes long to start, so a request that goes
# out and succeeds does without it.
event=$(cat)
case $event in
  # The watcher learns of a success from the rollout.
  *'"status":"completed"'*) exit 0 ;;
  *'"hook_event_name":"PreModelRequest"'*)
    thread=${event#*'"session_id":"'}
    thread=${thread%%'"'*}
    [ -e "$PLUGIN_DATA/$thread.asks" ] && cd "$PLUGIN_DATA" || exit 0
    # This fails if the request has to wait, which the hook below can do for days.
    lines=$(printf %s "$event" | curl -q --silent --fail --max-time 2 --noproxy '*' \
      --unix-socket "$thread.socket" --header "parent: $PPID" --header Expect: \
      --data-binary @- http://localhost/at-once 2>/dev/null) && printf %s "$lines" >&2 && exit 0
    ;;
esac
exec node "$PLUGIN_ROOT/hook.cjs" <<END
$event
END
