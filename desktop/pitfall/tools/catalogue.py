"""The thirteen tools, by the setting that offers them. Every session pays for these words."""

from pitfall.tools.declaration import Parameter, Tool

_LIMIT = Parameter("limit", "Default 20.", "integer", least=1, most=100)
_ID = Parameter("id", required=True)
_QUERY = Parameter("query", required=True)
_CONTEXT = Parameter("context", "Where or why it applies.")

_PITFALLS = (
    Tool(
        "pitfall_list",
        "List known pitfalls with their fixes.",
        (
            Parameter("status", "Default active.", choices=("active", "resolved", "muted", "all")),
            Parameter("category"),
            Parameter("scope", "This project (default) or all.", choices=("current", "all")),
            _LIMIT,
        ),
        read_only=True,
    ),
    Tool(
        "pitfall_remember",
        "Record a trap that will recur and how to avoid it. Not for one-off bugs.",
        (
            Parameter("title", required=True),
            Parameter("symptom", "What the failure looks like.", required=True),
            Parameter("advice", "What to do instead.", required=True),
            Parameter("category", "Such as runtime, dependency, shell, git, network."),
            Parameter("scope", "Default project.", choices=("project", "global")),
            Parameter("signature", "Id or signature of a pitfall to update."),
        ),
    ),
    Tool(
        "pitfall_resolve",
        "Mark a pitfall resolved (default), muted or active.",
        (_ID, Parameter("status", choices=("resolved", "muted", "active"))),
    ),
    Tool(
        "pitfall_review",
        "Review this session's failures: new, repeated or back, with advice.",
        (_LIMIT,),
        read_only=True,
    ),
    Tool(
        "pitfall_summary",
        "Summarise the failures of this session (default), day or week.",
        (Parameter("period", choices=("auto", "session", "day", "week")),),
    ),
)

_NOTES = (
    Tool(
        "retain",
        "Save durable notes about this project. Duplicates are dropped.",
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
        "Search notes, facts, pitfalls and past sessions.",
        (_QUERY, Parameter("limit", type="integer", least=1, most=50)),
        read_only=True,
    ),
    Tool(
        "reflect",
        "What memory says on a question: grouped, best-supported first, disputes flagged.",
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
        "Save one reusable lesson for this project's later sessions.",
        (Parameter("memory", required=True), _CONTEXT),
    ),
    Tool(
        "mine_sessions",
        "Learn from this project's latest session logs, or from one session's.",
        (Parameter("session_id"),),
    ),
)

_FACTS = (
    Tool(
        "memory_save",
        "Save one fact (preference, decision, constraint) under a topic.",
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
