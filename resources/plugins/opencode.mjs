// Pitfall Memory for OpenCode. `pitfall connect opencode` writes this file and overwrites it.
// It only forwards: one `pitfall-hook opencode` child makes every decision. Nothing but the guard's
// stop may throw, since OpenCode would replace a tool's result with the error.
import { Hook, quietly } from './hook.mjs'

const COMMANDS = {}
const SHELLS = ['bash', 'shell']

// What both versions do. `placeOf` gives a session's `parentID` and `directory`.
function forwarding(placeOf) {
  const hook = new Hook(COMMANDS.hook)
  const briefings = new Map() // by session; the system prompt is made anew for each request
  const open = new Map() // where each session was last, since it cannot be asked at shutdown
  const send = (event, id, { parentID, directory }, details) =>
    hook.tell({ event, session: parentID ?? id, agent: parentID && id, cwd: directory, ...details })
  const tell = async (event, id, details) => (await quietly(async () => {
    open.set(id, await placeOf(id))
    return send(event, id, open.get(id), details)
  })) ?? {}
  return {
    tell,
    async briefing(id) {
      // "compact", since a resumed session no longer has its briefing either.
      if (!briefings.has(id)) briefings.set(id, tell('compact', id))
      const { context } = await briefings.get(id)
      if (context === undefined) briefings.delete(id)
      return context
    },
    compacted: (id) => briefings.delete(id),
    async guard(id, call) {
      const answer = [...SHELLS, 'read'].includes(call.tool) && await tell('before', id, call)
      if (answer.stop === true) throw new Error(answer.context)
    },
    idle: (id) => open.has(id) && send('turn_end', id, open.get(id), { silent: true }),
    close: () => quietly(() => {
      for (const [id, place] of open) if (!place.parentID) send('end', id, place, { silent: true })
      return hook.close()
    }),
  }
}

// Version 1. Early releases call every export by this name, and later ones `server` below.
export const PitfallMemory = async ({ directory }) => {
  const parents = new Map()
  const running = new Set() // a fork announces its copies of old calls too, but never as running
  const memory = forwarding((id) => ({ parentID: parents.get(id), directory }))

  // A call that throws has no `tool.execute.after`, and nothing can be added to its result.
  const follow = ({ id, sessionID, tool, callID, state }) => {
    if (state.status === 'running') running.add(id)
    else if (running.delete(id) && state.status === 'error') {
      const result = { status: state.status, error: state.error }
      memory.tell('call', sessionID, { tool, call_id: callID, arguments: state.input, result, silent: true })
    }
  }

  return {
    config: (config) => quietly(() => {
      config.mcp ??= {}
      config.mcp.pitfall ??= { type: 'local', command: COMMANDS.server }
    }),
    event: ({ event }) => quietly(() => {
      const { sessionID, info, part } = event.properties
      if (event.type.startsWith('session.') && info?.parentID) parents.set(info.id, info.parentID)
      if (event.type === 'message.part.updated' && part.type === 'tool') follow(part)
      if (event.type === 'session.compacted') memory.compacted(sessionID)
      if (event.type === 'session.idle') memory.idle(sessionID)
    }),
    'experimental.chat.system.transform': ({ sessionID }, { system }) => quietly(async () => {
      if (!sessionID || system[0].startsWith('You are a title generator')) return
      const text = await memory.briefing(sessionID)
      // Not a message of its own: some models accept only one system message.
      if (text) system[system.length - 1] += `\n\n${text}`
    }),
    'tool.execute.before': ({ tool, sessionID, callID }, output) =>
      memory.guard(sessionID, { tool, call_id: callID, arguments: output?.args }),
    'tool.execute.after': ({ tool, sessionID, callID, args }, output) => quietly(async () => {
      const result = SHELLS.includes(tool) ? { output: output.output, metadata: output.metadata } : {}
      const { context } = await memory.tell('call', sessionID, { tool, call_id: callID, arguments: args, result })
      if (!context) return
      if (typeof output.output === 'string') output.output += `\n\n${context}`
      else output.content.push({ type: 'text', text: context }) // an MCP tool's result
    }),
    dispose: memory.close,
  }
}

// Version 2, where one service runs the sessions of many folders.
async function setup(ctx) {
  if (!ctx.tool?.hook || !ctx.session?.hook) return undefined // late releases of 1 call this too
  const memory = forwarding(async (sessionID) => {
    const { parentID, location } = await ctx.session.get({ sessionID })
    return { parentID, directory: location.directory }
  })
  const called = ({ tool, id, input }) => ({ tool, call_id: id, arguments: input })

  await quietly(() => ctx.mcp.transform((servers) => {
    if (!servers.get('pitfall')) servers.set('pitfall', { type: 'local', command: COMMANDS.server })
  }))
  await ctx.session.hook('context', ({ sessionID, system }) => quietly(async () => {
    const text = await memory.briefing(sessionID)
    if (text) system.push({ type: 'text', text })
  }))
  await ctx.tool.hook('execute.before', (call) => memory.guard(call.sessionID, called(call)))
  await ctx.tool.hook('execute.after', (call) => quietly(async () => {
    const { status, error, tool, sessionID } = call
    const { content, metadata } = SHELLS.includes(tool) ? call.result ?? {} : {}
    const result = { status, error: error?.message, content, metadata }
    // Nothing can be added to a tool's own error.
    const silent = !Array.isArray(call.result?.content)
    const { context: text } = await memory.tell('call', sessionID, { ...called(call), result, silent })
    if (text) call.result = { ...call.result, content: [...call.result.content, { type: 'text', text }] }
  }))
  quietly(async () => {
    for await (const { type, data } of ctx.event.subscribe()) {
      if (type === 'session.compaction.ended') memory.compacted(data.sessionID)
      if (/^session\.execution\.(?!started)/.test(type)) memory.idle(data.sessionID)
    }
  })
  return memory.close
}

export default { id: 'pitfall-memory', server: PitfallMemory, setup }
