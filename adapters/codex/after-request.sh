# The watcher learns of a success from the rollout, so Node is not started for one.
event=$(cat)
case $event in *'"status":"completed"'*) exit 0 ;; esac
exec node "$PLUGIN_ROOT/hook.cjs" <<END
$event
END
