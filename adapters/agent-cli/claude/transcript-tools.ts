import * as t from 'io-ts'
import { firstOf, maybe, tagged, textsOf, todoStatus, when } from '../transcripts/decode.ts'

const WRITERS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit']
const ASKERS = ['AskUserQuestion', 'ExitPlanMode']
const REJECTED = /^(The user doesn't want to|\[Request interrupted by user)/

const TodoWrite = tagged('tool_use', {
  name: t.literal('TodoWrite'),
  input: t.type({ todos: t.array(t.type({ content: t.string, status: t.string })) }),
})

const TaskUpdate = tagged('tool_use', {
  name: t.literal('TaskUpdate'),
  input: t.type({ taskId: t.string, subject: maybe(t.string), status: maybe(t.string) }),
})

const Call = tagged('tool_use', {
  id: t.string,
  name: t.string,
  input: maybe(t.type({ file_path: maybe(t.string), notebook_path: maybe(t.string) })),
})

const Result = tagged('tool_result', {
  tool_use_id: t.string,
  is_error: maybe(t.boolean),
  content: t.unknown,
})

/** Translates a `tool_use` block. Calls that only keep the to-do list are not work. */
export const toolCall = firstOf(
  when(TodoWrite, ({ input }) => {
    const todos = input.todos.map(({ content, status }) => ({
      text: content,
      status: todoStatus(status),
    }))
    return [{ kind: 'todos', todos }]
  }),
  when(TaskUpdate, ({ input: { taskId, subject, status } }) => [
    {
      kind: 'task',
      id: taskId,
      text: subject,
      status: status === undefined || status === 'deleted' ? status : todoStatus(status),
    },
  ]),
  when(tagged('tool_use', { name: t.literal('TaskCreate') }), () => []),
  when(Call, ({ id, name, input }) => {
    const file = WRITERS.includes(name) ? (input?.file_path ?? input?.notebook_path) : undefined
    return [{ kind: 'call', id, name, files: file ? [file] : [], asks: ASKERS.includes(name) }]
  }),
)

/** Translates a `tool_result` block, keeping nothing of its output. */
export const toolResult = when(Result, ({ tool_use_id: id, is_error, content }) => {
  if (!is_error) return [{ kind: 'result', id, status: 'completed' }]
  const rejected = textsOf(content).some((text) => REJECTED.test(text))
  return [{ kind: 'result', id, status: rejected ? 'cancelled' : 'failed' }]
})

/** Translates the result of `TaskCreate`, which is where a task gets its id. */
export const taskCreated = when(
  t.type({ task: t.type({ id: t.string, subject: t.string }) }),
  ({ task }) => [{ kind: 'task', id: task.id, text: task.subject, status: undefined }],
)
