"""The thirteen tools, by the setting that offers them. Every session pays for these words."""

from pitfall.tools.declaration import Parameter, Tool

_LIMIT = Parameter("limit", "Default 20.", "integer", least=1, most=100)
_ID = Parameter("id", required=True)
_QUERY = Parameter("query", required=True)
_CONTEXT = Parameter("context", "Where or why it applies.")

_PITFALLS = (
    Tool(
        "pitfall_list",
        'List known pitfalls and fixes. To "review my pitfalls", list status unconfirmed.',
        (
            Parameter(
                "status",
                "Default active.",
                choices=("active", "unconfirmed", "resolved", "muted", "all"),
            ),
            Parameter("category", "recipe lists what works here."),
            Parameter("scope", "This project (default) or all.", choices=("current", "all")),
            _LIMIT,
            Parameter("offset", type="integer", most=100_000),
        ),
        read_only=True,
    ),
    Tool(
        "pitfall_remember",
        "Save how to avoid a recurring failure. For a known one, give only signature and advice.",
        (
            Parameter("title"),
            Parameter("symptom", "What the failure looks like."),
            Parameter(
                "advice", "One line: when it applies, and what to do beforehand.", required=True
            ),
            Parameter("category", "Such as runtime, dependency, shell, git, network."),
            Parameter("scope", "Default project.", choices=("project", "global")),
            Parameter("signature", "Id or signature of a pitfall to update."),
        ),
    ),
    Tool(
        "pitfall_resolve",
        "Drop a pitfall: resolved (default) if mended, muted if it is none. Or active.",
        (_ID, Parameter("status", choices=("resolved", "muted", "active"))),
    ),
    Tool(
        "pitfall_review",
        "This session's own failures, with advice.",
        (_LIMIT,),
        read_only=True,
    ),
    Tool(
        "pitfall_summary",
        "A report for the user on failures of this session (default), day or week.",
        (Parameter("period", choices=("auto", "session", "day", "week")),),
    ),
)

_NOTES = (
    Tool(
        "retain",
        "Save several notes on how this project works. Not for failures or preferences.",
        (
            Parameter(
                "items",
                type="array",
                required=True,
                fields=(Parameter("content", required=True), _CONTEXT),
            ),
        ),
    ),
    Tool(
        "recall",
        "Search all memory and past sessions. Start here.",
        (_QUERY, Parameter("limit", type="integer", least=1, most=50)),
        read_only=True,
    ),
    Tool(
        "reflect",
        "Like recall, but grouped and weighed, with disputes flagged.",
        (_QUERY, Parameter("context", "Words to favour.")),
        read_only=True,
    ),
    Tool(
        "memory_edit",
        "Update, invalidate or erase (forget) an entry by id. Not what the user wrote.",
        (
            Parameter("op", required=True, choices=("update", "forget", "invalidate")),
            _ID,
            Parameter("content"),
            Parameter("importance", type="number", most=1),
            Parameter("replacement_id", "For invalidate."),
        ),
        destructive=True,
    ),
    Tool(
        "learn",
        "Like retain, for one note.",
        (Parameter("memory", required=True), _CONTEXT),
    ),
    Tool(
        "mine_sessions",
        "Learn from past session logs. Only when the user asks.",
        (Parameter("session_id"),),
    ),
)

_FACTS = (
    Tool(
        "memory_save",
        "Save one preference or decision of the user under a topic.",
        (
            Parameter("topic", "kebab-case", required=True),
            Parameter("content", required=True),
            Parameter("scope", required=True, choices=("project", "user")),
            Parameter(
                "mode",
                "If the topic exists: new (default) asks the user, update replaces, append adds.",
                choices=("new", "update", "append"),
            ),
            Parameter("section"),
            Parameter("reason"),
        ),
    ),
    Tool(
        "memory_read",
        "Read saved facts, all or by topic or keywords.",
        (
            Parameter("scope", required=True, choices=("project", "user", "both")),
            Parameter("topic"),
            Parameter("keywords"),
        ),
        read_only=True,
    ),
)

SETS = {"pitfallTools": _PITFALLS, "noteTools": _NOTES, "factTools": _FACTS}
