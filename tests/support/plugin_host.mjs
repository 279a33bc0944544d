// Stands in for OpenCode 1, OpenCode 2 or pi: loads a plugin, runs one session and prints what the model reads.
// Arguments: the harness, the plugin, and a JSON list of [command, output, exit code].
import { pathToFileURL } from 'node:url'

const [harness, path, script] = process.argv.slice(2)
const plugin = await import(pathToFileURL(path))
const steps = JSON.parse(script)
const read = []

if (harness === 'opencode') {
  const hooks = await plugin.default.server({ directory: process.cwd() })
  await plugin.default.setup({}) // as late releases of version 1 do
  const [sessionID, system] = [`s${process.pid}`, ['Prompt.']]
  await hooks['experimental.chat.system.transform']({ sessionID }, { system })
  read.push(...system)
  for (const [number, [command, output, exit]] of steps.entries()) {
    const call = { tool: 'bash', sessionID, callID: `${number}`, args: { command } }
    const result = { output, metadata: { output, exit } }
    try {
      await hooks['tool.execute.before'](call, call)
      await hooks['tool.execute.after'](call, result)
      read.push(result.output)
    } catch (error) {
      read.push(error.message)
    }
  }
  await hooks.dispose()
} else if (harness === 'opencode2') {
  const hooks = {}
  const hook = async (name, handler) => { hooks[name] = handler }
  const close = await plugin.default.setup({
    location: { directory: '/' },
    tool: { hook },
    session: { hook, get: async () => ({ location: { directory: process.cwd() } }) },
    mcp: { transform: async (edit) => edit(new Map()) },
    event: { subscribe: () => [] },
  })
  const [sessionID, system] = [`s${process.pid}`, [{ type: 'text', text: 'Prompt.' }]]
  const joined = (parts) => parts.map((part) => part.text).join('\n')
  await hooks.context({ sessionID, system })
  read.push(joined(system))
  for (const [number, [command, text, exit]] of steps.entries()) {
    const call = { tool: 'shell', sessionID, id: `${number}`, input: { command } }
    const done = { ...call, status: 'completed', result: { content: [{ type: 'text', text }], metadata: { exit } } }
    try {
      await hooks['execute.before'](call)
      await hooks['execute.after'](done)
      read.push(joined(done.result.content))
    } catch (error) {
      read.push(error.message)
    }
  }
  await close()
} else {
  const handlers = {}
  plugin.default({ on: (name, handler) => { handlers[name] = handler }, registerTool() {} })
  const ctx = { cwd: process.cwd(), sessionManager: { getSessionId: () => `s${process.pid}` } }
  const emit = (name, event = {}) => handlers[name](event, ctx)
  const sections = { preamble: 'Prompt.' }
  await emit('session_start')
  await emit('before_agent_start', { systemPromptOptions: { sections } })
  read.push(Object.values(sections).join('\n'))
  for (const [number, [command, output, exit]] of steps.entries()) {
    const text = exit ? `${output}\n\nCommand exited with code ${exit}` : output
    const call = { toolName: 'bash', toolCallId: `${number}`, input: { command } }
    const result = { ...call, content: [{ type: 'text', text }], isError: exit !== 0 }
    const stop = await emit('tool_call', call)
    const { content } = stop?.block ? {} : (await emit('tool_result', result)) ?? result
    read.push(stop?.reason ?? content.map((part) => part.text).join('\n'))
  }
  await emit('session_shutdown')
}
console.log(JSON.stringify(read))
