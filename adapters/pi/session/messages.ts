// pi's reader lives with the other CLIs' readers. These are its names inside the extension.
export {
  isPiModelReply as isModelReply,
  piItems as itemsOf,
  PiMessage as Message,
  piMessageIn as messageIn,
  piText as textOf,
} from '../../agent-cli/index.ts'
